"""The monitor as a LiteX core. See docs/guides/litex.md."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

try:
    from litex.gen import LiteXModule
    from litex.soc.integration.soc import SoCRegion
    from litex.soc.interconnect import wishbone
    from migen import ClockSignal, Instance, ResetSignal, Signal
except ModuleNotFoundError as error:
    error.msg += ": hsc.litex needs LiteX, so run `pip install litex`"
    raise

from ._command import Error, Option, call
from ._taps import Tap

__all__ = ["Monitor", "add_monitor"]

_REGION_BYTES = 128 * 1024
# A row of the table at the top of an export.
_INPUT = re.compile(r"^// in +(\d+) +(\w+)$", re.MULTILINE)


def add_monitor(
    soc: Any,
    masters: Sequence[str] | Mapping[str, str] | None = None,
    *,
    name: str = "hsc",
    origin: int | None = None,
    irq: bool = False,
    **options: Option,
) -> "Monitor":
    """Adds a monitor to `soc`, with its registers in the region `name`.

    `masters` are keys of `soc.bus.masters`, or map those to their names in reports. The default
    is all, also those that are added later. `options` are those of `hsc gen monitor`.
    """
    if soc.finalized or hasattr(soc, name):
        raise Error(
            "the SoC is finalized: call add_monitor before it is built"
            if soc.finalized
            else f"the SoC already has a `{name}`: give add_monitor another name"
        )
    if irq and not soc.irq.enabled:
        raise Error("the SoC has no CPU that takes interrupts: leave out irq=True")
    if origin is None:
        origin = soc.mem_map[name] if name in soc.mem_map else _free_origin(soc)
    if origin % _REGION_BYTES:
        raise Error(f"origin {origin:#x}: use a multiple of {_REGION_BYTES:#x}")

    if isinstance(masters, str):
        masters = [masters]
    if isinstance(masters, Sequence):
        masters = {master: master for master in masters}
    profile = "soc" if soc.bus.address_width <= 32 else "wide"
    options = {"profile": profile, "monitors": "map", **options}
    monitor = Monitor(soc, name, _region(origin), masters, options)
    soc.add_module(name, monitor)
    soc.bus.add_slave(name, monitor.bus, monitor.region)
    if irq:
        soc.irq.add(name, use_loc_if_exists=True)
    return monitor


def _region(origin: int) -> Any:
    return SoCRegion(origin=origin, size=_REGION_BYTES, cached=False)


def _free_origin(soc: Any) -> int:
    """LiteX's allocator would hand out the place of the CSRs, which are mapped last."""
    csr_bytes = 4 << soc.csr.address_width
    taken = [(origin, csr_bytes) for origin in soc.mem_map.values()]
    taken += [(region.origin, region.size_pow2) for region in soc.bus.regions.values()]
    for io in soc.bus.io_regions.values():
        first = io.origin + -io.origin % _REGION_BYTES
        for origin in range(first, io.origin + io.size, _REGION_BYTES):
            if not any(-_REGION_BYTES < origin - at < size for at, size in taken):
                return origin
    raise Error("no IO region has 128 KiB free: give add_monitor an origin")


class Monitor(LiteXModule):  # type: ignore[misc]
    """What `add_monitor` returns.

    Drive `start` and `stop` for `--start-at pin` and `--stop-at pin`. `irq` is a level, and
    `region` is where the registers are.
    """

    def __init__(
        self,
        soc: Any,
        name: str,
        region: Any,
        masters: Mapping[str, str] | None,
        options: Mapping[str, Option],
    ) -> None:
        self.bus = wishbone.Interface(
            data_width=32, address_width=soc.bus.address_width, addressing="word"
        )
        self.region = region
        self.start = Signal()
        self.stop = Signal()
        self.irq = Signal()
        # LiteX looks for the line here. The monitor has its own enables, so no EventManager.
        self.ev = SimpleNamespace(irq=self.irq)
        # Wrapped, or the SoC would become a submodule of its own part.
        self._parent = SimpleNamespace(soc=soc)
        self._name = name
        self._masters = masters
        self._options = options

    def do_finalize(self) -> None:
        """Only now are all masters and the build's directories known."""
        taps = self._taps()
        self.submodules += taps.values()
        verilog = self._export(taps)
        self._write_driver()

        pins = {"clk": ClockSignal(), "rst": ResetSignal()}
        pins.update(map_start=self.start, map_stop=self.stop)
        for field in ("cyc", "stb", "we", "adr", "sel", "dat_w"):
            pins[f"s_wb_{field}"] = getattr(self.bus, field)
        for label, tap in taps.items():
            pins.update({f"{label}_{pin}": value for pin, value in tap.pins.items()})

        # The export says which inputs these options give it, and how wide they are.
        inputs = {}
        for bits, port in _INPUT.findall(verilog.read_text(encoding="utf-8")):
            if port not in pins:
                raise Error(f"{verilog}: this core has no wire for the input {port}")
            wire = pins[port]
            # A clock that is passed through an assignment races in a simulator.
            if port != "clk":
                wire = Signal(int(bits), name=f"{self._name}_{port}")
                self.comb += wire.eq(pins[port])
            inputs[f"i_{port}"] = wire
        self.specials += Instance(
            verilog.stem,
            **inputs,
            o_s_wb_dat_r=self.bus.dat_r,
            o_s_wb_ack=self.bus.ack,
            o_s_wb_stall=Signal(),
            o_irq=self.irq,
        )

    def _taps(self) -> dict[str, Tap]:
        known = self._parent.soc.bus.masters
        labels = self._masters
        if labels is None:
            labels = {master: master for master in known}
        choice = f"its masters are {', '.join(known)}" if known else "it has no masters"
        if not labels:
            raise Error(f"there is no master to tap on the SoC's bus: {choice}")
        taps = {}
        for master, label in labels.items():
            if master not in known:
                raise Error(f"the SoC's bus has no master `{master}`: {choice}")
            if label in taps:
                raise Error(f"two masters are named `{label}`: rename one")
            taps[label] = Tap(known[master], self.region)
        return taps

    def _export(self, taps: Mapping[str, Tap]) -> Path:
        soc = self._parent.soc
        builder = getattr(soc, "builder", None)
        directory = Path(builder.gateware_dir if builder else ".")
        directory.mkdir(parents=True, exist_ok=True)
        system = directory / f"{self._name}_system.toml"
        verilog = directory / f"{self._name}_monitor.v"

        lines = []
        for label, tap in taps.items():
            keys = {"name": label, **tap.keys}.items()
            # TOML writes numbers and strings as JSON does.
            lines += ["[[tap]]", *(f"{key} = {json.dumps(it)}" for key, it in keys), ""]
        system.write_text("\n".join(lines), encoding="utf-8")

        fixed: dict[str, Option] = {"system": system, "port": "wishbone"}
        fixed.update(lang="verilog", name=verilog.stem, output=verilog)
        if clash := sorted(fixed.keys() & self._options.keys()):
            raise Error(f"add_monitor sets `{clash[0]}` itself: leave it out")
        call("gen", ["monitor"], {**self._options, **fixed})
        soc.platform.add_source(str(verilog))
        return verilog

    def _write_driver(self) -> None:
        if builder := getattr(self._parent.soc, "builder", None):
            header = Path(builder.generated_dir, f"{self._name}_driver.h")
            header.parent.mkdir(parents=True, exist_ok=True)
            base = hex(self.region.origin)
            call("regs", [], {"format": "c-driver", "base": base, "output": header})
