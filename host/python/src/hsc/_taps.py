"""The wires from one of LiteX's bus masters to a tap."""

from typing import Any

from litex.soc.interconnect import axi, wishbone
from migen import If, Module, Signal


class Tap(Module):  # type: ignore[misc]
    """Shows a master's transfers, except those to the monitor's own `region`.

    `keys` are its entry in a system file. `pins` has every port that any metric needs.
    """

    def __init__(self, bus: Any, region: Any) -> None:
        self.keys: dict[str, str | int] = {"data_width": bus.data_width}
        self.pins: dict[str, Any] = {}
        self._region = region
        if isinstance(bus, wishbone.Interface):
            self._watch_wishbone(bus)
        else:
            self._watch_axi(bus)

    def _is_elsewhere(self, address: Any, unit_bytes: int = 1) -> Any:
        low = (self._region.size // unit_bytes).bit_length() - 1
        return address[low:] != self._region.origin // self._region.size

    def _watch_wishbone(self, bus: Any) -> None:
        self.keys.update(
            protocol="wishbone", address_width=len(bus.adr), address_unit=bus.addressing
        )
        unit_bytes = bus.data_width // 8 if bus.addressing == "word" else 1
        for name in ("cyc", "we", "adr", "sel", "ack", "err"):
            self.pins[f"wb_{name}"] = getattr(bus, name)
        self.pins["wb_stb"] = bus.stb & self._is_elsewhere(bus.adr, unit_bytes)
        self.pins["wb_rty"] = 0

    def _watch_axi(self, bus: Any) -> None:
        self.keys.update(protocol="axi-lite", address_width=len(bus.ar.addr))
        fields = {"ar": ["addr"], "aw": ["addr"], "r": [], "b": []}
        if isinstance(bus, axi.AXIInterface):
            self.keys.update(protocol="axi", id_width=len(bus.ar.id))
            burst = ["addr", "id", "lock", "len", "size"]
            fields = {"ar": burst, "aw": burst, "r": ["id", "last"], "b": ["id"]}
        for channel, names in fields.items():
            for name in ["ready", *names]:
                self.pins[f"axi_{channel}{name}"] = getattr(getattr(bus, channel), name)

        for asks, answers in (("ar", "r"), ("aw", "b")):
            request, answer = getattr(bus, asks), getattr(bus, answers)
            is_shown = self._is_elsewhere(request.addr)
            # LiteX's decoders keep to one slave while answers are due, so one bit tells whose they are.
            was_shown = Signal()
            self.sync += If(request.valid & request.ready, was_shown.eq(is_shown))
            self.pins[f"axi_{asks}valid"] = request.valid & is_shown
            self.pins[f"axi_{answers}valid"] = answer.valid & was_shown
