"""Finds the `hsc` binary and calls it."""

import os
import pathlib
import shutil
import subprocess
import warnings
from collections.abc import Iterator, Mapping, Sequence
from importlib import metadata

Path = str | os.PathLike[str]
Option = Path | int | float | bool | Sequence[Path | int] | Mapping[str, str] | None

# The command takes these once for each item of a list.
_REPEATED = ("elf", "load_address")


class Error(Exception):
    """The command's message. `status` is its exit code, or None if it did not start."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def binary() -> pathlib.Path:
    """The program that is called: `$HSC`, else the wheel's own, else the one on PATH."""
    chosen = os.environ.get("HSC")
    for candidate in [chosen] if chosen else [*_installed(), "hsc"]:
        if found := shutil.which(candidate):
            return pathlib.Path(found).absolute()
    if chosen:
        raise Error(f"$HSC is {chosen}, which is no program: correct or unset it")
    raise Error("cannot find hsc: install the wheel, put hsc on PATH, or set $HSC")


def _installed() -> Iterator[str]:
    """Where the installer of this very package may have put the binary."""
    site = pathlib.Path(__file__).parent.parent
    for wheel in metadata.distributions(name="hsc-monitor", path=[str(site)]):
        for file in wheel.files or []:
            if file.name in ("hsc", "hsc.exe"):
                # `pip install --target` moves the binary after it has recorded its place.
                yield str(site / "bin" / file.name)
                yield os.path.realpath(site / file)


def call(
    command: str,
    operands: Sequence[Path],
    options: Mapping[str, Option],
    *,
    until_interrupted: bool = False,
) -> str:
    """What the command prints. Its warnings become Python's."""
    words = [str(binary()), command, *_flags(options), "--", *map(_word, operands)]
    try:
        process = subprocess.Popen(
            words,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise Error(f"cannot run {words[0]}: {error.strerror}") from error
    with process:
        try:
            output, messages = process.communicate()
        except KeyboardInterrupt:
            # Ctrl-C has reached the command too, which needs time to finish its capture.
            output, messages = process.communicate()
            if not until_interrupted:
                raise
        finally:
            process.kill()
    if status := process.returncode:
        message = messages.strip().removeprefix("error: ")
        raise Error(message or f"hsc {command} ended with status {status}", status)
    for line in messages.splitlines():
        if line.startswith("warning: "):
            warnings.warn(line.removeprefix("warning: "), stacklevel=3)
    return output


def _flags(options: Mapping[str, Option]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            yield flag
        elif isinstance(value, Mapping):
            yield from (f"{flag}={key}={each}" for key, each in value.items())
        elif isinstance(value, Sequence) and not isinstance(value, str):
            if name in _REPEATED:
                yield from (f"{flag}={_word(each)}" for each in value)
                continue
            yield f"{flag}={','.join(map(str, value))}"
        elif value is not None and value is not False:
            yield f"{flag}={_word(value)}"


def _word(value: Path | float) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # Rates are often written as 100e6.
    word = os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    # To the command, a lone dash is a standard stream.
    return "./-" if word == "-" else word
