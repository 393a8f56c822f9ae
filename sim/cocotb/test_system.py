"""One exported monitor on six buses and four clocks, against the bench's own tally.

The tally is left in tally.json, which run.py holds against the waveform of this run.
"""

import json
import logging
import random
import tomllib
from pathlib import Path

import cocotb
import masters
import tallies
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles
from cocotbext.axi import AxiLiteBus, AxiLiteMaster
from system_bench import SIGNALS
from test_axi import RANGE_BYTES
from test_costs import MapHost, as_reported

SYSTEM_SEEN, SYSTEM_LOST, SYSTEM_NAMES = 0x2080, 0x2100, 0x2800
ACCESSES = 60
# In the order of system.toml, so a bus's place is its source.
TALLIES = {
    "ahb": tallies.Ahb,
    "apb": tallies.Apb,
    "avm": tallies.Avalon,
    "obi": tallies.Obi,
    "tl": tallies.TileLink,
    "wb": tallies.Wishbone,
}
PERIODS = {"clk": 10, "apb_clk": 14, "avm_clk": 8, "tl_clk": 12}


async def reset(dut):
    for bus, signals in SIGNALS.items():
        for signal in signals.split():
            getattr(dut, f"{bus}_{signal.partition(':')[0]}").value = 0
    dut.ahb_hready.value = dut.rst.value = 1
    for clock, period in PERIODS.items():
        Clock(getattr(dut, clock), period, unit="ns").start(start_high=False)
    await ClockCycles(dut.clk, 2)
    host = MapHost(AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.clk))
    await ClockCycles(dut.clk, 4)
    dut.rst.value = 0
    await ClockCycles(dut.clk, 4)
    return host


@cocotb.test(timeout_time=500, timeout_unit="us")
async def every_bus_equals_its_tally(dut):
    rng = random.Random(cocotb.RANDOM_SEED)
    for model in ("bench", "ahb_lite_ram", "apb_device", "apb_host", "obi_host"):
        logging.getLogger(f"cocotb.{model}").setLevel(logging.ERROR)
    host = await reset(dut)
    await host.start_map()

    kept, workers = {}, []
    for bus, kind in TALLIES.items():
        kept[bus] = kind(dut, bus)
        cocotb.start_soon(kept[bus].run(getattr(dut, f"{bus}_clk", dut.clk)))
        addresses = [4 * rng.randrange(3 * RANGE_BYTES // 4) for _ in range(ACCESSES)]
        job = getattr(masters, bus)(dut, random.Random(rng.random()), addresses)
        workers.append(cocotb.start_soon(job))
    for worker in workers:
        await worker
    await ClockCycles(dut.clk, 32)
    await host.sweep()

    usage, seen = {}, []
    for source, (bus, tally) in enumerate(kept.items()):
        usage |= {(source, *key): it for key, it in tally.usage.items()}
        seen.append(sum(it.count for it in tally.usage.values()))
        cocotb.log.info("%s: %d transfers, %s", bus, seen[-1], dict(tally.corners))
        assert seen[-1] > ACCESSES // 2 and not tally.in_flight
        assert all(tally.corners.values()), f"{bus} missed a corner: {tally.corners}"
    totals = {"seen": sum(seen), "counted": sum(seen), "filtered": 0, "lost": 0}
    assert await host.totals() == totals
    assert await host.port.read_qwords(SYSTEM_SEEN, len(seen)) == seen
    assert await host.port.read_qwords(SYSTEM_LOST, len(seen)) == [0] * len(seen)
    assert (await host.port.read(SYSTEM_NAMES, 12)).data == b"ahb\0ahb\0apb\0"
    assert host.usage == usage
    taps = tomllib.loads(Path(__file__).with_name("system.toml").read_text())["tap"]
    named = {
        (taps[source]["protocol"], *key): it for (source, *key), it in usage.items()
    }
    Path("tally.json").write_text(json.dumps(as_reported(named)))
