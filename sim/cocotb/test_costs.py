"""Bytes and latency of the exported FRL_map, against the bench's own tally.

The tally is left in tally.json, which run.py holds against the waveform of this run.
"""

import json
import logging
import random
from collections import Counter, defaultdict, deque
from dataclasses import asdict, dataclass, field
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiBus, AxiLiteBus, AxiLiteMaster, AxiMaster
from cocotbext.axi.axi_channels import (
    AxiARSink,
    AxiAWSink,
    AxiBSource,
    AxiBTransaction,
    AxiRSource,
    AxiRTransaction,
    AxiWSink,
)
from test_axi import (
    COMMAND_PENDING,
    IDS,
    LOCK,
    RANGE_BYTES,
    READ,
    RING,
    STATUS,
    SWAP_ALL,
    WRITE,
    Host,
    stall,
    stall_every_channel,
)

MAP_MODE, SWEEPING, MAP_TAG = 0x1804, 1 << 8, 2
WORKERS_PER_ID, TRANSFERS_PER_WORKER = 3, 10


@dataclass
class Latency:
    count: int = 0
    sum: int = 0
    max: int = 0
    waited: int = 0


@dataclass
class Usage:
    count: int = 0
    bytes: int = 0
    latency: Latency = field(default_factory=Latency)

    def add(self, count, size, latency):
        self.count += count
        self.bytes += size
        self.latency.count += latency.count
        self.latency.sum += latency.sum
        self.latency.max = max(self.latency.max, latency.max)
        self.latency.waited += latency.waited


class MapHost(Host):
    """Sums FRL_map's records of sixteen words by source, kind and range."""

    def __init__(self, port):
        super().__init__(port)
        self.usage = defaultdict(Usage)

    async def start_map(self):
        # No command is taken while the table is wiped.
        while await self.port.read_dword(STATUS) & COMMAND_PENDING:
            pass
        await self.port.write_dword(MAP_MODE, RANGE_BYTES.bit_length() - 1)
        await self.start(type_mask=0)

    async def sweep(self):
        await self.command(SWAP_ALL)
        while await self.port.read_dword(STATUS) & SWEEPING:
            await self.drain()
        await self.drain()

    async def read_record(self, slot):
        answer = await self.port.read(RING + 64 * slot, 56)
        record = int.from_bytes(answer.data, "little")

        def bits(high, low):
            return record >> low & (1 << high - low + 1) - 1

        assert (bits(31, 30), 1 << bits(25, 20)) == (MAP_TAG, RANGE_BYTES)
        latency = Latency(
            bits(303, 256), bits(383, 320), bits(319, 304), bits(447, 384)
        )
        usage = self.usage[bits(39, 32), bits(19, 18), 4 * bits(125, 64)]
        usage.add(bits(159, 128) << 16 | bits(15, 0), bits(255, 192), latency)


class ShufflingTarget:
    """Answers each id in order, and the ids in any order, with their beats interleaved."""

    def __init__(self, bus, clock, rng):
        self.clock, self.rng = clock, rng
        self.ar, self.r = AxiARSink(bus.read.ar, clock), AxiRSource(bus.read.r, clock)
        self.aw, self.w = AxiAWSink(bus.write.aw, clock), AxiWSink(bus.write.w, clock)
        self.b = AxiBSource(bus.write.b, clock)
        for channel in (self.ar, self.r, self.aw, self.w, self.b):
            stall(channel, rng)
        beats, responses = defaultdict(deque), defaultdict(deque)
        cocotb.start_soon(self.take_reads(beats))
        cocotb.start_soon(self.take_writes(responses))
        cocotb.start_soon(self.answer(beats, self.r, chance=0.9))
        cocotb.start_soon(self.answer(responses, self.b, chance=0.15))

    async def take_reads(self, beats):
        while True:
            request = await self.ar.recv()
            source, last = int(request.arid), int(request.arlen)
            beats[source].extend(
                AxiRTransaction(rid=source, rlast=beat == last)
                for beat in range(last + 1)
            )

    async def take_writes(self, responses):
        while True:
            request = await self.aw.recv()
            for _ in range(int(request.awlen) + 1):
                await self.w.recv()
            responses[int(request.awid)].append(AxiBTransaction(bid=request.awid))

    async def answer(self, queues, channel, chance):
        while True:
            await RisingEdge(self.clock)
            waiting = [queue for queue in queues.values() if queue]
            if waiting and channel.empty() and self.rng.random() < chance:
                channel.send_nowait(self.rng.choice(waiting).popleft())


async def keep_tally(dut, kind, tally, corners):
    """Follows one direction on the wires, by the definitions in docs/reference/taps.md."""
    ask, answer = ("ar", "r") if kind == READ else ("aw", "b")
    in_flight, now, offered = [], 0, None

    def wire(channel, name):
        return int(getattr(dut, f"axi_{channel}{name}").value)

    while True:
        await RisingEdge(dut.clk)
        now += 1
        is_answered = wire(answer, "valid") and wire(answer, "ready")
        if is_answered and (kind == WRITE or wire(answer, "last")):
            sources = [key[0] for key, *_ in in_flight]
            place = sources.index(wire(answer, "id"))
            corners[f"{answer} overtakes"] += place > 0
            corners[f"{answer} has several of one id"] += (
                sources.count(sources[place]) > 1
            )
            key, size, start, taken = in_flight.pop(place)
            tally[key].add(1, size, Latency(1, now - start, now - start, taken - start))
        if wire(ask, "valid"):
            offered = offered or now
            if wire(ask, "ready"):
                base = wire(ask, "addr") // RANGE_BYTES * RANGE_BYTES
                size = wire(ask, "len") + 1 << wire(ask, "size")
                in_flight.append(((wire(ask, "id"), kind, base), size, offered, now))
                corners[f"{ask} stalls"] += offered < now
                corners[f"{ask} bursts"] += wire(ask, "len") > 0
                offered = None


async def issue_bursts(master, rng, source, kind):
    for _ in range(TRANSFERS_PER_WORKER):
        address = 0x8000_0000 + rng.randrange(3 * RANGE_BYTES)
        size = rng.randint(0, 2)
        length = rng.randint(1, 8 << size)
        if kind == WRITE:
            await master.write(address, bytes(length), awid=source, size=size)
        else:
            await master.read(address, length, arid=source, size=size)


def as_reported(tally):
    """By source and address, with the keys of a report's `ranges`."""
    rows = defaultdict(dict)
    for (source, kind, base), usage in tally.items():
        names = {
            READ: ("reads", "read_bytes", "read_latency"),
            WRITE: ("writes", "written_bytes", "write_latency"),
            LOCK: ("locks",),
        }[kind]
        rows[f"{source} {base:#x}"].update(zip(names, asdict(usage).values()))
    return rows


@cocotb.test(timeout_time=500, timeout_unit="us")
async def bytes_and_latency_equal_the_tally(dut):
    rng = random.Random(cocotb.RANDOM_SEED)
    for prefix in ("axi", "s_axil"):
        logging.getLogger(f"cocotb.bench.{prefix}").setLevel(logging.WARNING)
    dut.rst.value = 1
    Clock(dut.clk, 10, unit="ns").start(start_high=False)
    await ClockCycles(dut.clk, 2)

    bus = AxiBus.from_prefix(dut, "axi")
    master = AxiMaster(bus, dut.clk)
    stall_every_channel(master, rng)
    ShufflingTarget(bus, dut.clk, rng)
    host = MapHost(AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.clk))
    await ClockCycles(dut.clk, 4)
    dut.rst.value = 0
    await ClockCycles(dut.clk, 4)
    await host.start_map()

    tally, corners, workers = defaultdict(Usage), Counter(), []
    for kind in (READ, WRITE):
        cocotb.start_soon(keep_tally(dut, kind, tally, corners))
        for source in IDS * WORKERS_PER_ID:
            job = issue_bursts(master, random.Random(rng.random()), source, kind)
            workers.append(cocotb.start_soon(job))
    for worker in workers:
        await worker
    await ClockCycles(dut.clk, 16)
    await host.sweep()

    seen = sum(usage.count for usage in tally.values())
    cocotb.log.info("%d transfers, %s", seen, dict(corners))
    assert seen == len(workers) * TRANSFERS_PER_WORKER
    assert await host.totals() == {
        "seen": seen,
        "counted": seen,
        "filtered": 0,
        "lost": 0,
    }
    assert host.usage == tally
    assert all(corners.values()), f"the traffic missed a corner: {corners}"
    Path("tally.json").write_text(json.dumps(as_reported(tally)))
