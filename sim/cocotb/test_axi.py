"""The exported monitor between cocotbext-axi's models.

The host is written from docs/reference/registers.md and docs/reference/monitor.md, with literal
offsets, so that it shares nothing with the monitor's own register table.
"""

import logging
import random
from collections import Counter

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import (
    AxiBurstType,
    AxiBus,
    AxiLiteBus,
    AxiLiteMaster,
    AxiLockType,
    AxiMaster,
    AxiRam,
)
from cocotbext.axi.axi_channels import AxiARMonitor, AxiAWMonitor

IDENTITY, GEOMETRY, STATUS, COMMAND, INIT, MODE = 0x00, 0x0C, 0x10, 0x14, 0x18, 0x1C
RING_WRITE, RING_READ, RING_THRESHOLD, INTERRUPT_ENABLE = 0x20, 0x24, 0x28, 0x2C
SNAPSHOT, TOTALS, RING = 0x3C, 0x40, 0x10000
KEY, APPLY_INIT, SWAP_ALL, COMMAND_PENDING = 0xC5, 2, 3, 2
READ, WRITE, LOCK = 1, 2, 3

RANGE_BYTES = 256
IDS = (0, 5, 10, 15)
TRANSFERS_PER_WORKER = 80


class Host:
    """Drives the control port, and sums the records by source, kind and range."""

    def __init__(self, port):
        self.port = port
        self.histogram = Counter()
        self.records = 0

    async def start(self, type_mask):
        assert await self.port.read_dword(IDENTITY) == 0x4853434D
        self.ring_depth = 1 << (await self.port.read_dword(GEOMETRY) & 31)
        init = type_mask << 11 | (RANGE_BYTES // 4 - 1) << 1 | 1
        await self.port.write_dword(INIT, init)
        await self.port.write_dword(MODE, 0b11)  # aligned and split
        await self.port.write_dword(RING_THRESHOLD, self.ring_depth // 4)
        await self.port.write_dword(INTERRUPT_ENABLE, 1)
        await self.command(APPLY_INIT)

    async def command(self, opcode):
        sequence = ((await self.port.read_dword(COMMAND) >> 16) + 1) & 0xFF
        await self.port.write_dword(COMMAND, sequence << 16 | opcode << 8 | KEY)
        # A flush cannot finish while the ring is full.
        while await self.port.read_dword(STATUS) & COMMAND_PENDING:
            await self.drain()
        await self.drain()

    async def drain(self):
        written = await self.port.read_dword(RING_WRITE)
        while self.records != written >> 16:
            slot = self.records % self.ring_depth
            await self.read_record(slot)
            self.records += 1
        await self.port.write_dword(RING_READ, written)

    async def read_record(self, slot):
        low, base = await self.port.read_dwords(RING + 8 * slot, 2)
        assert low >> 16 & 3, f"record {self.records} has no reason"
        assert low >> 25 == 0, f"record {self.records} has a destination or a tag"
        self.histogram[low >> 20 & 31, low >> 18 & 3, 4 * base] += low & 0xFFFF

    async def totals(self):
        await self.port.write_dword(SNAPSHOT, 1 << 16 | KEY)
        values = await self.port.read_qwords(TOTALS, 4)
        return dict(zip(("seen", "counted", "filtered", "lost"), values, strict=True))


def stall(channel, rng):
    def pauses(own):
        while True:
            yield from [False] * own.randint(1, 8)
            yield from [True] * own.randint(0, 3)

    channel.set_pause_generator(pauses(random.Random(rng.random())))


def stall_every_channel(model, rng):
    write, read = model.write_if, model.read_if
    channels = write.aw_channel, write.w_channel, write.b_channel
    for channel in (*channels, read.ar_channel, read.r_channel):
        stall(channel, rng)


async def issue_bursts(master, rng, source, is_write):
    """Mostly hits one range, so that entries both accumulate and get evicted."""
    home = rng.randrange(1 << 20) << 12
    for _ in range(TRANSFERS_PER_WORKER):
        if rng.random() < 0.8:
            address = home + rng.randrange(RANGE_BYTES)
        else:
            # Near a page's end, the master splits a transfer into two bursts.
            offset = rng.choice((rng.randrange(4096), 4096 - rng.randint(1, 16)))
            address = (rng.randrange((1 << 20) - 1) << 12) + offset
        burst = rng.choice(list(AxiBurstType))
        size, length = rng.randint(0, 2), rng.randint(1, 16)
        if burst == AxiBurstType.WRAP:
            size, length = 2, 4 * rng.choice((2, 4, 8))
            address = address & ~0xFFF | min(address & 0xFFC, 4096 - length)
        lock = AxiLockType(rng.random() < 0.04)
        options = {"burst": burst, "size": size, "lock": lock}
        if is_write:
            await master.write(address, rng.randbytes(length), awid=source, **options)
        else:
            await master.read(address, length, arid=source, **options)


def tally(monitor, channel, kind):
    """The bursts that one of cocotbext-axi's channel monitors has seen."""
    counts, bursts = Counter(), set()
    while not monitor.empty():
        seen = monitor.recv_nowait()
        source, address, lock, burst = (
            int(getattr(seen, channel + name))
            for name in ("id", "addr", "lock", "burst")
        )
        counts[source, LOCK if lock else kind, address - address % RANGE_BYTES] += 1
        bursts.add(burst)
    assert bursts == set(AxiBurstType)
    return counts


async def count_corners(dut, corners):
    while True:
        await RisingEdge(dut.clk)
        aw = dut.axi_awvalid.value == 1, dut.axi_awready.value == 1
        ar = dut.axi_arvalid.value == 1, dut.axi_arready.value == 1
        corners["AW and AR together"] += all(aw + ar)
        corners["AW stalled"] += aw == (True, False)
        corners["AR stalled"] += ar == (True, False)


@cocotb.test(timeout_time=500, timeout_unit="us")
@cocotb.parametrize(only_writes=[False, True])
async def the_histogram_and_totals_equal_the_tally(dut, only_writes):
    rng = random.Random(cocotb.RANDOM_SEED)
    for prefix in ("axi", "s_axil"):
        logging.getLogger(f"cocotb.bench.{prefix}").setLevel(logging.WARNING)
    dut.rst.value = 1
    Clock(dut.clk, 10, unit="ns").start(start_high=False)
    await ClockCycles(dut.clk, 2)

    bus = AxiBus.from_prefix(dut, "axi")
    master = AxiMaster(bus, dut.clk)
    ram = AxiRam(bus, dut.clk, size=1 << 32)
    port = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.clk)
    reads, writes = (
        AxiARMonitor(bus.read.ar, dut.clk),
        AxiAWMonitor(bus.write.aw, dut.clk),
    )
    for model in (master, ram, port):
        stall_every_channel(model, rng)
    await ClockCycles(dut.clk, 4)
    dut.rst.value = 0
    await ClockCycles(dut.clk, 4)

    host = Host(port)
    await host.start(type_mask=0b10 if only_writes else 0)
    corners = Counter()
    cocotb.start_soon(count_corners(dut, corners))
    workers = [
        cocotb.start_soon(issue_bursts(master, random.Random(rng.random()), *job))
        for source in IDS
        for job in ((source, False), (source, True))
    ]
    while not all(worker.done() for worker in workers):
        await ClockCycles(dut.clk, 8)
        if dut.irq.value == 1:
            await host.drain()
    await host.command(SWAP_ALL)

    seen = tally(reads, "ar", READ) + tally(writes, "aw", WRITE)
    assert {kind for _, kind, _ in seen} == {READ, WRITE, LOCK}
    counted = Counter(
        {key: n for key, n in seen.items() if key[1] == WRITE or not only_writes}
    )
    totals = await host.totals()
    cocotb.log.info("%s, %d records, %s", totals, host.records, dict(corners))
    assert totals == {
        "seen": seen.total(),
        "counted": counted.total(),
        "filtered": seen.total() - counted.total(),
        "lost": 0,
    }
    assert host.histogram == counted
    assert host.records > host.ring_depth, "the ring never wrapped"
    assert all(corners.values()), f"the traffic missed a corner: {corners}"
