"""Writes a Rust program that uses every documented item of the workspace as it stands.

The program is never run. While it compiles, a program written against this release does too.
Run this at a release: scripts/release_api.py host/cli/tests/it/release/api
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = Any

FORMAT = 57
# The compiler's own traits, which no program can name.
UNSTABLE = {"Freeze", "UnsafeUnpin", "StructuralPartialEq"}
# Where other crates export what they define in private modules.
OUTSIDE = {"rust_hdl_core": "rust_hdl::prelude", "serde_core": "serde"}


def angled(parts: list[str]) -> str:
    return f"<{', '.join(parts)}>" if parts else ""


def tagged(value: Json) -> tuple[str, Json]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


@dataclass
class Crate:
    """One crate's rustdoc, and the spelling of its types from outside."""

    doc: Json
    public: dict[tuple[str, ...], str]
    names: dict[str, str] = field(default_factory=dict)

    def item(self, key: int) -> Json:
        return self.doc["index"].get(str(key))

    def shown(self, keys: list[int | None]) -> list[Json]:
        items = (self.item(key) for key in keys if key is not None)
        return [
            item for item in items if {"other": "#[doc(hidden)]"} not in item["attrs"]
        ]

    def defined(self, key: int) -> tuple[str, ...]:
        return tuple(self.doc["paths"][str(key)]["path"])

    def walk(self, module: Json, path: str) -> Iterator[tuple[str, Json]]:
        """Every public path below a module, with its item unless another crate defines it."""
        for item in self.shown(module["inner"]["module"]["items"]):
            name = item["name"]
            if use := item["inner"].get("use"):
                name, item = use["name"], self.item(use["id"])
                if use["is_glob"]:
                    yield from self.walk(item, path)
                    continue
            yield f"{path}::{name}", item
            if item and "module" in item["inner"]:
                yield from self.walk(item, f"{path}::{name}")

    def paths(self) -> list[tuple[str, Json]]:
        root = self.item(self.doc["root"])
        return list(self.walk(root, root["name"]))

    def path(self, path: Json, more: tuple[str, ...] = ()) -> str:
        defined = self.defined(path["id"])
        if defined[0] in ("core", "alloc", "std"):
            name = f"std::{'sync::atomic' if 'atomic' in defined else defined[1]}::{defined[-1]}"
        elif defined[0].startswith("hsc_"):
            name = self.public[defined]
        else:
            name = f"{OUTSIDE.get(defined[0], defined[0])}::{defined[-1]}"
        kind, given = tagged(path["args"] or "none")
        if kind == "parenthesized":
            return f"{name}({', '.join(map(self.type, given['inputs']))}){self.result(given)}"
        parts = (
            [self.argument(*tagged(each)) for each in given["args"]] if given else []
        )
        for each in given["constraints"] if given else []:
            parts.append(
                f"{each['name']} = {self.type(each['binding']['equality']['type'])}"
            )
        return name + angled([*parts, *more])

    def argument(self, kind: str, value: Json) -> str:
        if kind == "lifetime":
            return str(self.names.get(value, value))
        return self.type(value) if kind == "type" else value["expr"]

    def result(self, signature: Json) -> str:
        return f" -> {self.type(signature['output'])}" if signature["output"] else ""

    def bounds(self, bounds: Json) -> str:
        parts = []
        for kind, bound in map(tagged, bounds):
            if kind == "trait_bound":
                parts.append(
                    "?" * (bound["modifier"] == "maybe") + self.path(bound["trait"])
                )
            elif kind == "outlives":
                parts.append(self.argument("lifetime", bound))
        return " + ".join(parts)

    def type(self, value: Json) -> str:
        match tagged(value):
            case "resolved_path", path:
                return self.path(path)
            case "primitive" | "generic", name:
                return str(self.names.get(name, name))
            case "tuple", members:
                return f"({''.join(f'{self.type(member)}, ' for member in members)})"
            case "slice", element:
                return f"[{self.type(element)}]"
            case "array", array:
                return f"[{self.type(array['type'])}; {array['len']}]"
            case "borrowed_ref", to:
                lifetime = self.argument("lifetime", to["lifetime"] or "'_")
                return f"&{lifetime} {'mut ' * to['is_mutable']}{self.type(to['type'])}"
            case "impl_trait", bounds:
                return f"(impl {self.bounds(bounds)})"
            case "dyn_trait", dyn:
                parts = [self.path(each["trait"]) for each in dyn["traits"]]
                return f"(dyn {' + '.join(parts + [dyn['lifetime']] * bool(dyn['lifetime']))})"
            case "qualified_path", of:
                return f"{self.type(of['self_type'])}::{of['name']}"
            case "function_pointer", {"sig": signature}:
                inputs = ", ".join(self.type(each) for _, each in signature["inputs"])
                return f"fn({inputs}){self.result(signature)}"
        raise NotImplementedError(value)

    def generics(self, *lists: Json) -> tuple[list[str], list[str], list[str]]:
        """The parameters as declared, the names of the types among them, and their bounds."""
        lifetimes, declared, names, where = [], [], [], []
        for parameter in (each for generics in lists for each in generics["params"]):
            name, (kind, inner) = parameter["name"], tagged(parameter["kind"])
            if kind == "lifetime":
                lifetimes += [name] * (name not in self.names)
            elif not inner.get("is_synthetic"):
                names.append(name)
                if kind == "const":
                    declared.append(f"const {name}: {self.type(inner['type'])}")
                else:
                    declared.append(f"{name}: {self.bounds(inner['bounds'])}")
        for predicate in (
            each for generics in lists for each in generics["where_predicates"]
        ):
            bound = predicate["bound_predicate"]
            where.append(f"{self.type(bound['type'])}: {self.bounds(bound['bounds'])}")
        return lifetimes + declared, names, where


def function(
    declared: list[str], rest: str, where: list[str], body: str, name: str = "f"
) -> str:
    clause = f" where {', '.join(where)}" if where else ""
    return f"fn {name}{angled(declared)}{rest}{clause} {{ {body} }}"


def call(crate: Crate, path: str, item: Json, *outer: Json, extra: str = "") -> str:
    """Takes the function's arguments and gives its result."""
    inner = item["inner"]["function"]
    declared, _, where = crate.generics(*outer, inner["generics"])
    inputs = [crate.type(each) for _, each in inner["sig"]["inputs"]]
    if (
        inputs
        and inner["sig"]["inputs"][0][0] == "self"
        and inputs[0].startswith("&'_")
    ):
        inputs[0], crate.names["'_"] = inputs[0].replace("'_", "'this", 1), "'this"
        declared.insert(0, "'this")
    taken = ", ".join(f"a{n}: {each}" for n, each in enumerate(inputs))
    rest = f"({taken}){crate.result(inner['sig'])}"
    crate.names.pop("'_", None)
    named = angled(crate.generics(inner["generics"])[1])
    body = f"{path}{'::' * bool(named)}{named}({', '.join(f'a{n}' for n in range(len(inputs)))})"
    declared = ["'own"] * ("'own" in rest + body) + declared
    head = "const " if inner["header"]["is_const"] else ""
    return head + function(declared + [extra] * bool(extra), rest, where, body)


def arm(crate: Crate, path: str, item: Json, shape: Json) -> str:
    """Matches a struct or a variant: wholly, if a user may."""
    kind, inner = tagged(shape)
    keys = inner if kind == "tuple" else inner["fields"] if inner else []
    fields = crate.shown(keys)
    is_open = len(fields) < len(keys) or (
        kind != "tuple" and inner and inner["has_stripped_fields"]
    )
    bound = [f"{each['name']}: a{n}" for n, each in enumerate(fields)]
    rest = [".."] * bool(is_open or "non_exhaustive" in item["attrs"])
    types = (crate.type(each["inner"]["struct_field"]) for each in fields)
    checks = "".join(f"let _: *const {each} = a{n}; " for n, each in enumerate(types))
    return f"{path} {{ {', '.join(bound + rest)} }} => {{ {checks}}}"


def data(crate: Crate, path: str, item: Json, inner: Json) -> Iterator[str]:
    """The fields or variants of a type, then its methods and traits."""
    whole = path + angled([each["name"] for each in inner["generics"]["params"]])
    crate.names = {"Self": whole}
    if "variants" in inner:
        variants = crate.shown(inner["variants"])
        arms = [
            arm(crate, f"{path}::{v['name']}", v, v["inner"]["variant"]["kind"])
            for v in variants
        ]
        arms += ["_ => {}"] * (
            "non_exhaustive" in item["attrs"] or inner["has_stripped_variants"]
        )
    else:
        arms = [arm(crate, path, item, inner["kind"])]
    declared, _, where = crate.generics(inner["generics"])
    yield function(declared, f"(a: &{whole})", where, f"match a {{ {' '.join(arms)} }}")
    yield from implementations(
        crate, inner["impls"], [x for x in declared if x[0] != "'"]
    )


def implementations(
    crate: Crate, keys: list[int | None], bounded: list[str]
) -> Iterator[str]:
    plain: dict[str, list[str]] = {}
    for block in (item["inner"]["impl"] for item in crate.shown(keys)):
        trait = block["trait"]
        is_blanket = block["blanket_impl"] or "generic" in block["for"]
        if is_blanket or block["is_negative"] or (trait and trait["path"] in UNSTABLE):
            continue
        own = [
            each["name"]
            for each in block["generics"]["params"]
            if each["name"][0] == "'"
        ]
        crate.names = (
            dict.fromkeys([*own, "'_"], "'static") if trait else {"'_": "'own"}
        )
        whole = crate.names["Self"] = crate.type(block["for"])
        members = crate.shown(block["items"])
        if trait:
            types = [(m["name"], m["inner"].get("assoc_type")) for m in members]
            fixed = tuple(
                f"{name} = {crate.type(each['type'])}" for name, each in types if each
            )
            declared, names, where = crate.generics(block["generics"])
            if not names:
                plain.setdefault(whole, []).append(crate.path(trait, fixed))
                continue
            where += [f"{name}: 'static" for name in names] + bounded * block[
                "is_synthetic"
            ]
            needs = function(
                declared,
                "()",
                [*where, f"{whole}: {crate.path(trait, fixed)}"],
                "",
                "g",
            )
            yield function(declared, "()", where, f"{needs} g::{angled(names)}()")
            continue
        del crate.names["'_"]
        for member in members:
            name = f"<{whole}>::{member['name']}"
            if constant := member["inner"].get("assoc_const"):
                yield f"const _: {crate.type(constant['type'])} = {name};"
            else:
                yield call(crate, name, member, block["generics"])
    for whole, traits in plain.items():
        yield function([], "()", [f"{whole}: {' + '.join(traits)}"], "")


def interface(crate: Crate, path: str, inner: Json) -> Iterator[str]:
    """Calls a trait's methods, and implements it with those that have no default."""
    required, fixed = [], []
    for member in crate.shown(inner["items"]):
        if "assoc_type" in member["inner"]:
            fixed.append(f"{member['name']} = std::io::Error")
            required.append(f"type {fixed[-1]};")
            continue
        method = member["inner"]["function"]
        crate.names = {"Self": "This"}
        yield call(
            crate, f"<This as {path}>::{member['name']}", member, extra=f"This: {path}"
        )
        crate.names = {}
        if not method["has_body"]:
            declared, _, where = crate.generics(method["generics"])
            taken = ", ".join(
                f"{n}: {crate.type(each)}" for n, each in method["sig"]["inputs"]
            )
            rest = f"({taken}){crate.result(method['sig'])}"
            required.append(function(declared, rest, where, "loop {}", member["name"]))
    if required:
        above = (
            f" where Self: {crate.bounds(inner['bounds'])}" if inner["bounds"] else ""
        )
        yield f"struct Own<T>(T); impl<T> {path} for Own<T>{above} {{ {' '.join(required)} }}"
    if inner["is_dyn_compatible"]:
        yield f"fn f(_: &dyn {path}{angled(fixed)}) {{}}"
    yield from implementations(crate, inner["implementations"], [])


def uses(crate: Crate, path: str, item: Json) -> Iterator[str]:
    crate.names = {}
    match tagged(item["inner"]) if item else None:
        case "struct" | "enum", inner:
            yield from data(crate, path, item, inner)
        case "trait", inner:
            yield from interface(crate, path, inner)
        case "function", _:
            yield call(crate, path, item)
        case "constant", inner:
            yield f"const _: {crate.type(inner['type'])} = {path};"
        case "type_alias", inner:
            declared, names, _ = crate.generics(inner["generics"])
            rest = f"(a: {path}{angled(names)}) -> {crate.type(inner['type'])}"
            yield function(declared, rest, [], "a")
        case _:
            yield f"use {path} as _;"


def main(folder: Path) -> None:
    # Rustdoc's JSON is not stable yet, hence the switch and the check of its version.
    # Hidden modules are asked for because items that they define are exported elsewhere.
    options = "-Zunstable-options --output-format json --document-hidden-items"
    flags = {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": options}
    command = "cargo doc --locked --no-deps --workspace --lib --target-dir target/api"
    subprocess.run(command.split(), env=os.environ | flags, check=True)
    public: dict[tuple[str, ...], str] = {}
    files = sorted(Path("target/api/doc").glob("*.json"))
    crates = {file.stem: Crate(json.loads(file.read_text()), public) for file in files}
    for crate in crates.values():
        if crate.doc["format_version"] != FORMAT:
            sys.exit(
                f"rustdoc wrote format {crate.doc['format_version']}; this reads {FORMAT}"
            )
        for path, item in crate.paths():
            if item and str(item["id"]) in crate.doc["paths"]:
                public.setdefault(crate.defined(item["id"]), path)
    for name, crate in crates.items():
        lines = (
            each for path, item in crate.paths() for each in uses(crate, path, item)
        )
        wrapped = (
            x if x.startswith("const _") else f"const _: () = {{ {x} }};" for x in lines
        )
        text = "".join(f"{line}\n" for line in dict.fromkeys(wrapped))
        (folder / f"{name}.rs").write_text(
            f"// Written by scripts/release_api.py.\n{text}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
