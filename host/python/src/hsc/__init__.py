"""The `hsc` command's reports as data. See docs/reference/python.md.

A keyword is one of the command's long options, with `_` for `-`.
"""

import json
import os
from typing import cast

from . import types
from ._command import Error, Option, Path, binary, call
from .types import Report

__all__ = ["Error", "binary", "record", "report", "run", "types"]


def run(trace: Path, **options: Option) -> Report:
    """Replays a trace or a waveform through a simulated monitor, as `hsc run` does."""
    return cast(Report, json.loads(call("run", [trace], options | {"json": True})))


def report(capture: Path, *more: Path, **options: Option) -> Report:
    """Reports on a capture, or on the sum of several, as `hsc report` does."""
    text = call("report", [capture, *more], options | {"json": True})
    return cast(Report, json.loads(text))


def record(
    device: str, output: Path, *, duration: float | str | None = None, **options: Option
) -> Report:
    """Records a live monitor into the capture `output`, and reports on that.

    `duration` is in seconds, or a text such as "500ms". Without it, Ctrl-C ends the recording.
    """
    if "{rank}" in os.fspath(output):
        raise Error(f"{output}: put the rank's number in the place of {{rank}}")
    if isinstance(duration, int | float):
        duration = f"{round(duration * 1000)}ms"
    options.update(device=device, output=output, duration=duration)
    call("record", [], options, until_interrupted=duration is None)
    return report(output)
