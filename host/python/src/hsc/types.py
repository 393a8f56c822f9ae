"""The shape of a report's JSON. docs/reference/reports.md says what the keys mean."""

from typing import Any, TypedDict

__all__ = [
    "Coarse",
    "Latency",
    "Range",
    "Region",
    "Report",
    "Share",
    "Source",
    "Symbol",
    "Tap",
    "Totals",
]


class Totals(TypedDict):
    """What became of the events."""

    seen: int
    counted: int
    filtered: int
    lost: int
    records: int
    resolved: int


class Latency(TypedDict):
    """The transfers that were timed, and their clocks."""

    count: int
    sum: int
    max: int
    waited: int


class _Usage(TypedDict):
    count: int
    reads: int
    writes: int
    locks: int
    records: int
    read_bytes: int | None
    written_bytes: int | None
    moved_bytes: int | None
    read_latency: Latency | None
    write_latency: Latency | None
    latency: Latency | None


class _MaybeNamed(TypedDict, total=False):
    region: str
    symbol: str


class Range(_Usage, _MaybeNamed):
    """One source's accesses to one range. `address` is a hex string."""

    src: int
    dst: int
    address: str
    bytes: int
    at_most: int | None


class Coarse(_Usage, _MaybeNamed):
    """Accesses that lie somewhere in a larger range, or anywhere."""

    src: int
    dst: int | None
    address: str | None
    bytes: int | None
    at_most: int | None


class Source(_Usage):
    """All accesses of one source."""

    src: int
    name: str | None
    resolved: int


class Share(_Usage):
    """One source's accesses to a region or a symbol."""

    src: int


class Region(_Usage):
    """All accesses to one region, or to those that share a range."""

    name: str
    regions: int
    sources: list[Share]


class Symbol(_Usage):
    """All accesses to one symbol, or to those that share a range."""

    name: str
    symbols: int
    sources: list[Share]


class Tap(TypedDict):
    """What became of one bus's transfers."""

    name: str
    protocol: str
    sources: list[int]
    clock: str | None
    seen: int | None
    counted: int | None
    filtered: int | None
    lost: int | None


class _Sometimes(TypedDict, total=False):
    cache: dict[str, Any]
    regions: list[Region]
    symbols: list[Symbol]
    records: list[dict[str, Any]]
    counters: dict[str, int]
    static_lost: int
    notes: list[str]
    seen_twice: int
    timeline: dict[str, Any]


class Report(_Sometimes):
    """What `hsc report --json` prints."""

    exact: bool
    complete: bool
    totals: Totals
    settings: dict[str, Any]
    ranges: list[Range]
    coarse: list[Coarse]
    sources: list[Source]
    taps: list[Tap] | None
    matrix: list[dict[str, int]]
    sharing: list[dict[str, Any]] | None
    sharing_known: bool
    placement: dict[str, Any] | None
