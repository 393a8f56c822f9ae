"""A VexRiscv SoC with a monitor, on a platform that stands for a board."""

import subprocess
from contextlib import chdir
from pathlib import Path
from typing import Any

from hsc.litex import add_monitor
from litex.build.generic_platform import GenericPlatform, Pins, Subsignal
from litex.build.io import CRG
from litex.soc.integration.builder import soc_directory
from litex.soc.integration.common import get_mem_data
from litex.soc.integration.soc_core import SoCCore

HERE = Path(__file__).resolve().parent
# The CPU's wires that bench.cpp keeps its own tally of, and their bits.
PROBED = {"cyc": 1, "stb": 1, "ack": 1, "we": 1, "sel": 4, "adr": 30, "dat_w": 32}


class SoC(SoCCore):  # type: ignore[misc]
    def __init__(self, **options: Any) -> None:
        platform = Bench()
        self.crg = CRG(platform.request("clk"))
        super().__init__(
            platform,
            clk_freq=50e6,
            cpu_type="vexriscv",
            cpu_variant="lite",
            integrated_rom_size=0x4000,
            integrated_sram_size=0x2000,
            uart_name="sim",
            **options,
        )

        add_monitor(
            self,
            {"cpu_bus0": "fetch", "cpu_bus1": "data"},
            metrics="latency",
            map_entries=256,
            ring_depth=32,
        )

        for name, bus in (("fetch", self.cpu.ibus), ("data", self.cpu.dbus)):
            probe = platform.request(name)
            self.comb += [getattr(probe, it).eq(getattr(bus, it)) for it in PROBED]

    def init_mems(self, **_: Any) -> None:
        """LiteX's Builder calls this once it has written the headers."""
        headers = [self.builder.include_dir, f"{soc_directory}/software/include"]
        headers.append(f"{soc_directory}/cores/cpu/vexriscv")
        flags = f"{self.cpu.gcc_flags} -O2 -Wall -Werror -ffreestanding -nostdlib"
        gcc = ["riscv64-unknown-elf-gcc", *flags.split(), "-Linclude"]
        gcc += [f"-I{directory}" for directory in headers]
        gcc += [f"-T{HERE}/firmware.ld", f"{HERE}/firmware.c", "-o", "firmware.elf"]
        objcopy = "riscv64-unknown-elf-objcopy -O binary firmware.elf firmware.bin"
        with chdir(self.builder.software_dir):
            subprocess.run(gcc, check=True)
            subprocess.run(objcopy.split(), check=True)
            words = get_mem_data("firmware.bin", self.bus.data_width, "little")
        self.init_rom("rom", words)


class Bench(GenericPlatform):  # type: ignore[misc]
    """Its bitstream is a program: the SoC and bench.cpp, compiled by Verilator."""

    def __init__(self) -> None:
        serial = {"valid": 1, "ready": 1, "data": 8}
        groups = {"fetch": PROBED, "data": PROBED}
        groups["serial"] = {
            f"{end}_{wire}": bits
            for end in ("source", "sink")
            for wire, bits in serial.items()
        }
        pins = [
            (name, 0, *(Subsignal(wire, Pins(bits)) for wire, bits in wires.items()))
            for name, wires in groups.items()
        ]
        super().__init__("verilator", [("clk", 0, Pins(1)), *pins], name="soc")

    def build(self, soc: SoC, build_dir: str, **_: Any) -> Any:
        fragment = soc.get_fragment()
        self.finalize(fragment)
        verilog = self.get_verilog(fragment, name="soc", regular_comb=False)
        verilator = "verilator --cc --exe --build -j 2 --top-module soc -o bench"
        verilator += " -MAKEFLAGS OPT_FAST=-O0 -CFLAGS -I../../software/include"
        verilator += " -Wno-fatal -Wno-lint -Wno-COMBDLY"
        sources = ["soc.v", f"{HERE}/bench.cpp", *(file for file, *_ in self.sources)]
        with chdir(build_dir), open("verilator.log", "w") as log:
            verilog.write("soc.v")
            subprocess.run([*verilator.split(), *sources], stdout=log, check=True)
        return verilog.ns
