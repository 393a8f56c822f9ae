//! In no crate do the top-level modules import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The text of each file, by its path in a crate's `src`.
type Sources = BTreeMap<String, String>;

fn read_sources(directory: &Path, prefix: &str, sources: &mut Sources) {
    for entry in fs::read_dir(directory).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            read_sources(&entry.path(), &format!("{name}/"), sources);
        } else if name.ends_with(".rs") && !name.ends_with("/tests.rs") {
            sources.insert(name, fs::read_to_string(entry.path()).unwrap());
        }
    }
}

/// Without comments, and without the unit tests at its end.
fn code(text: &str) -> String {
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    lines.filter(|line| !line.trim().starts_with("//")).collect::<Vec<_>>().join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

/// The first name of a path, or of each path in a group such as `{a::{b, c}, D}`.
fn heads(path: &str) -> Vec<&str> {
    let (mut heads, mut depth) = (Vec::from_iter(words(path).next()), 0);
    for (at, character) in path.char_indices() {
        match character {
            '{' => depth += 1,
            _ if depth == 0 => break,
            '}' => depth -= 1,
            ',' if depth == 1 && !path[at + 1..].trim_start().starts_with('}') => {
                heads.extend(words(&path[at..]).next());
            }
            _ => {}
        }
    }
    heads
}

/// Each import that is part of a circle, as `file -> module`.
fn circles(sources: &Sources) -> Vec<String> {
    let module = |file| words(file).next().unwrap();
    let root = code(sources.get("lib.rs").unwrap_or_else(|| &sources["main.rs"]));
    let mut homes: BTreeMap<_, _> = sources.keys().map(|it| (module(it), module(it))).collect();
    for import in root.split("use ").skip(1).filter_map(|rest| rest.split(';').next()) {
        let mut names = words(import).skip_while(|&name| name == "crate" || name == "self");
        let Some(&home) = names.next().and_then(|name| homes.get(name)) else { continue };
        assert!(!import.contains('*'), "`use {import}` hides where names come from: list them");
        names.for_each(|name| _ = homes.entry(name).or_insert(home));
    }

    let mut imports = BTreeSet::new();
    for (file, text) in sources.iter().map(|(file, text)| (file.as_str(), text)) {
        let depth = file.trim_end_matches("/mod.rs").split('/').count();
        let code = code(text).replace(&"super::".repeat(depth), "crate::");
        let used = code.split("crate::").skip(1).flat_map(heads).filter_map(|it| homes.get(it));
        imports.extend(used.filter(|&&used| used != module(file)).map(|&used| (file, used)));
    }
    let leads_back = |&&(file, used): &&(_, &str)| {
        let (mut reached, mut open) = (BTreeSet::new(), vec![used]);
        while let Some(from) = open.pop() {
            let onward = imports.iter().filter(|it| module(it.0) == from).map(|it| it.1);
            open.extend(onward.filter(|&next| reached.insert(next)));
        }
        reached.contains(module(file))
    };
    imports.iter().filter(leads_back).map(|(file, used)| format!("{file} -> {used}")).collect()
}

#[test]
fn no_crate_has_modules_that_import_in_a_circle() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let manifest = fs::read_to_string(workspace.join("Cargo.toml")).unwrap();
    let members = manifest.split_once("members = [").unwrap().1.split_once(']').unwrap().0;
    let mut found = Vec::new();
    for member in members.split('"').skip(1).step_by(2) {
        let mut sources = Sources::new();
        read_sources(&workspace.join(member).join("src"), "", &mut sources);
        found.extend(circles(&sources).iter().map(|import| format!("{member}/src/{import}")));
    }
    assert!(found.is_empty(), "these imports form circles: {found:#?}");
}

#[test]
fn a_circle_is_found_through_groups_parents_and_the_root() {
    let with = |last: &str| {
        let files = [
            ("lib.rs", "pub use c::{Other, Third};"),
            ("a.rs", "use super::b::Second;"),
            ("b/inner.rs", "use super::a;\nuse crate::{d::{a, b}, Third};"),
            ("c/mod.rs", last),
            ("d.rs", ""),
        ];
        circles(&files.map(|(file, text)| (file.into(), text.into())).into())
    };
    assert_eq!(with("crate::a::first()"), ["a.rs -> b", "b/inner.rs -> c", "c/mod.rs -> a"]);
    assert_eq!(with("// crate::a::first()"), [""; 0]);
}
