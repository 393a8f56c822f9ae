"""The LiteX core, in SoCs without a CPU. examples/litex runs one with."""

import subprocess
import tomllib
from pathlib import Path

import hsc
import pytest
from hsc._taps import Tap
from hsc.litex import add_monitor
from litex.build.generic_platform import GenericPlatform, Pins, Subsignal
from litex.build.io import CRG
from litex.gen.sim import run_simulation
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCCore, SoCMini
from litex.soc.interconnect import axi, wishbone

REGION = SoCRegion(origin=0x8002_0000, size=0x2_0000)
# Its neighbours, and its first and last words.
SHOWN = {0x8001_FFFC: 1, 0x8002_0000: 0, 0x8003_FFFC: 0, 0x8004_0000: 1, 0x2_0000: 1}


class Platform(GenericPlatform):
    def __init__(self):
        serial = Subsignal("tx", Pins(1)), Subsignal("rx", Pins(1))
        super().__init__("", [("clk", 0, Pins(1)), ("serial", 0, *serial)], name="top")

    def build(self, soc, build_dir, **_):
        verilog = self.get_verilog(soc.get_fragment(), name="top")
        Path(build_dir, "top.v").write_text(verilog.main_source)


def soc_with_a_bridge(kind=SoCMini, **options):
    soc = kind(Platform(), 50e6, with_uart=False, **options)
    soc.crg = CRG(soc.platform.request("clk"))
    soc.add_uartbone()
    return soc


def build(soc):
    Builder(soc, output_dir="build", compile_software=False).build()
    return tomllib.loads(Path("build/gateware/hsc_system.toml").read_text())["tap"]


@pytest.mark.parametrize("metrics", ["count", "latency"])
@pytest.mark.parametrize("standard", ["wishbone", "axi-lite", "axi"])
def test_every_master_is_tapped_and_every_port_is_wired(standard, metrics):
    soc = soc_with_a_bridge(bus_standard=standard)
    add_monitor(soc, metrics=metrics, map_entries=64)
    soc.bus.add_master("later", wishbone.Interface())
    taps = [(tap["name"], tap["protocol"]) for tap in build(soc)]
    assert taps == [("uartbone", standard), ("later", standard)]
    sources = ["build/gateware/top.v", *(file for file, *_ in soc.platform.sources)]
    icarus = ["iverilog", "-g2012", "-Wportbind", "-tnull", "-stop", *sources]
    result = subprocess.run(icarus, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")


def test_the_region_is_clear_of_the_csrs_and_as_large_as_the_registers():
    soc = soc_with_a_bridge()
    origin = add_monitor(soc).region.origin
    build(soc)
    regs = [hsc.binary(), "regs", "--format=litex-csv", f"--base={origin:#x}"]
    lines = subprocess.check_output(regs, text=True).splitlines()
    rows = [line.split(",") for line in lines if line.startswith("memory_region,")]
    size = max(int(row[2], 0) + int(row[3]) for row in rows) - origin
    region = f"memory_region,hsc,0x{origin:08x},{size},io"
    assert region in Path("build/csr.csv").read_text().splitlines()
    headers = Path("build/software/include/generated")
    assert f"HSC_BASE 0x{origin:08x}" in (headers / "mem.h").read_text()
    assert f"HSC_BASE {origin:#x}" in (headers / "hsc_driver.h").read_text()


def test_the_interrupt_reaches_the_cpu():
    soc = soc_with_a_bridge(SoCCore, integrated_rom_size=64, integrated_rom_init=[0])
    monitor = add_monitor(soc, "cpu_bus1", origin=0x9000_0000, irq=True)
    assert [tap["name"] for tap in build(soc)] == ["cpu_bus1"]
    assert "hsc,0x90000000" in Path("build/csr.csv").read_text()
    lines = [it.l for it in soc._fragment.comb if getattr(it, "r", 0) is monitor.irq]
    assert [(it.value is soc.cpu.interrupt, it.start) for it in lines] == [
        (True, soc.constants["HSC_INTERRUPT"])
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"masters": ["cpu"]}, "no master `cpu`: its masters are uartbone, dma"),
        ({"masters": []}, "no master to tap"),
        ({"masters": {"dma": "a", "uartbone": "a"}}, "two masters are named `a`"),
        ({"masters": {"dma": 'a "b'}}, "hsc_system.toml"),
        ({"origin": 0x1000}, "multiple of 0x20000"),
        ({"irq": True}, "no CPU that takes interrupts"),
        ({"name": "uartbone"}, "another name"),
        ({"port": "uart"}, "sets `port` itself"),
        ({"map_entries": 100}, "power of two"),
    ],
)
def test_a_wrong_call_says_what_to_change(arguments, message):
    soc = soc_with_a_bridge()
    soc.bus.add_master("dma", wishbone.Interface())
    with pytest.raises(hsc.Error, match=message):
        add_monitor(soc, **arguments)
        build(soc)


@pytest.mark.parametrize("data_width", [32, 64])
def test_a_wishbone_tap_is_not_shown_the_monitor_s_region(data_width):
    bus = wishbone.Interface(data_width=data_width, address_width=32)
    tap, shown = Tap(bus, REGION), {}

    def master():
        yield bus.stb.eq(1)
        for address in SHOWN:
            yield bus.adr.eq(address // (data_width // 8))
            yield
            shown[address] = yield tap.pins["wb_stb"]

    run_simulation(tap, master())
    assert shown == SHOWN


@pytest.mark.parametrize("kind", [axi.AXILiteInterface, axi.AXIInterface])
@pytest.mark.parametrize(("asks", "answers"), [("ar", "r"), ("aw", "b")])
def test_an_axi_tap_is_shown_neither_its_requests_nor_its_answers(kind, asks, answers):
    bus = kind()
    tap, requests, replies = Tap(bus, REGION), {}, {}
    request, answer = getattr(bus, asks), getattr(bus, answers)

    def master():
        yield [request.valid.eq(1), request.ready.eq(1), answer.valid.eq(1)]
        # Each answer comes in the clock in which the next request is taken.
        for earlier, address in zip([None, *SHOWN], [*SHOWN, 0], strict=True):
            yield request.addr.eq(address)
            yield
            requests[address] = yield tap.pins[f"axi_{asks}valid"]
            replies[earlier] = yield tap.pins[f"axi_{answers}valid"]

    run_simulation(tap, master())
    assert SHOWN.items() <= requests.items() and SHOWN.items() <= replies.items()
