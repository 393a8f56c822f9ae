"""Follows each bus on its wires, by the definitions in docs/reference/taps.md."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass

import tilelink
from cocotb.triggers import RisingEdge
from test_axi import LOCK, RANGE_BYTES, READ, WRITE
from test_costs import Latency, Usage


@dataclass
class Transfer:
    kind: int
    address: int
    bytes: int
    offered: int
    taken: int


class Tally:
    """A subclass's `edge` is called at each edge of the bus's clock."""

    def __init__(self, dut, bus):
        self.dut, self.bus = dut, bus
        self.usage, self.corners = defaultdict(Usage), Counter()
        self.now, self.offered = 0, None
        self.in_flight = deque()
        self.burst, self.beats_left, self.answers = None, 0, 0

    async def run(self, clock):
        while True:
            await RisingEdge(clock)
            self.now += 1
            self.edge()

    def __getitem__(self, name):
        return int(getattr(self.dut, f"{self.bus}_{name}").value)

    def is_taken(self, offered, ready):
        self.offered = (self.offered or self.now) if offered else None
        self.corners["stalls"] += bool(offered and not ready)
        return offered and ready

    def take(self, kind, address, size):
        offered, self.offered = self.offered, None
        return Transfer(kind, address, size, offered, self.now)

    def end(self, transfer, failed=None):
        if failed is not None:
            self.corners["errors"] += failed
        latency, waited = self.now - transfer.offered, transfer.taken - transfer.offered
        usage = self.usage[transfer.kind, transfer.address // RANGE_BYTES * RANGE_BYTES]
        usage.add(1, transfer.bytes, Latency(1, latency, latency, waited))


class Ahb(Tally):
    def edge(self):
        if self["hready"] and self.in_flight:
            self.end(self.in_flight.pop(), self["hresp"])
        if self.is_taken(self["hsel"] and self["htrans"] >= 2, self["hready"]):
            kind = WRITE if self["hwrite"] else READ
            self.in_flight.append(self.take(kind, self["haddr"], 1 << self["hsize"]))


class Apb(Tally):
    def edge(self):
        if self.is_taken(self["psel"], self["penable"] and self["pready"]):
            kind, size = (
                (WRITE, self["pstrb"].bit_count()) if self["pwrite"] else (READ, 4)
            )
            self.end(self.take(kind, self["paddr"], size), self["pslverr"])


class Obi(Tally):
    def edge(self):
        if self["rvalid"] and self["rready"]:
            self.corners["overlaps"] += len(self.in_flight) > 1
            self.end(self.in_flight.popleft(), self["err"])
        if self.is_taken(self["req"], self["gnt"]):
            kind = WRITE if self["we"] else READ
            self.in_flight.append(self.take(kind, self["addr"], self["be"].bit_count()))


class Wishbone(Tally):
    def edge(self):
        if self.is_taken(self["cyc"] and self["stb"], self["ack"] or self["err"]):
            kind = WRITE if self["we"] else READ
            transfer = self.take(kind, self["adr"], self["sel"].bit_count())
            self.corners["errors"] += self["err"]
            if self["ack"]:
                self.end(transfer)


class Avalon(Tally):
    def edge(self):
        starts = self["read"] or self["write"] and not self.beats_left
        if self.is_taken(starts, not self["waitrequest"]):
            words = self["burstcount"]
            self.corners["read bursts" if self["read"] else "write bursts"] += words > 1
            if self["read"]:
                self.in_flight.append(self.take(READ, self["address"], 4 * words))
            else:
                self.burst, self.beats_left = (
                    self.take(WRITE, self["address"], 0),
                    words,
                )
        if self["write"] and not self["waitrequest"]:
            self.burst.bytes += self["byteenable"].bit_count()
            self.beats_left -= 1
            if not self.beats_left:
                self.end(self.burst)
        self.answers += self["readdatavalid"]
        if self.answers and 4 * self.answers == self.in_flight[0].bytes:
            self.answers = 0
            self.end(self.in_flight.popleft())


class TileLink(Tally):
    KINDS = (WRITE, WRITE, LOCK, LOCK, READ, None)

    def __init__(self, dut, bus):
        super().__init__(dut, bus)
        self.in_flight = {}

    def edge(self):
        opcode, size = self["a_opcode"], self["a_size"]
        if self.is_taken(self["a_valid"] and not self.beats_left, self["a_ready"]):
            asked = 0 if opcode == tilelink.PUT_PARTIAL else 1 << size
            self.burst = self.take(self.KINDS[opcode], self["a_address"], asked)
            self.in_flight[self["a_source"]] = self.burst
            self.beats_left = tilelink.beats(size, opcode < tilelink.GET)
            self.corners["bursts"] += self.beats_left > 1
        if self["a_valid"] and self["a_ready"]:
            self.beats_left -= 1
            if opcode == tilelink.PUT_PARTIAL:
                self.burst.bytes += self["a_mask"].bit_count()
        if self["d_valid"] and self["d_ready"]:
            self.answers += 1
            has_data = self["d_opcode"] == tilelink.ACCESS_ACK_DATA
            if self.answers == tilelink.beats(self["d_size"], has_data):
                self.corners["overtakes"] += self["d_source"] != next(
                    iter(self.in_flight)
                )
                self.answers, transfer = 0, self.in_flight.pop(self["d_source"])
                if transfer.kind:
                    self.end(transfer, self["d_denied"])
