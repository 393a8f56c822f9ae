"""A TileLink UH master and slave, after the specification's sections on its two channels."""

from dataclasses import dataclass

import cocotb
from cocotb.triggers import RisingEdge

PUT_FULL, PUT_PARTIAL, ARITHMETIC, LOGICAL, GET, HINT = range(6)
ACCESS_ACK, ACCESS_ACK_DATA, HINT_ACK = range(3)
WORD_BYTES, SOURCES = 4, 8


def beats(size, has_data):
    return max(1, (1 << size) // WORD_BYTES) if has_data else 1


@dataclass
class Answer:
    opcode: int
    size: int
    source: int
    denied: bool


async def send(clock, valid, ready, rng):
    """One beat, perhaps after a pause."""
    while rng.random() < 0.2:
        await RisingEdge(clock)
    valid.value = 1
    await RisingEdge(clock)
    while not ready.value:
        await RisingEdge(clock)
    valid.value = 0


async def master(dut, rng, addresses):
    busy = set()

    async def take_answers():
        left = 0
        while True:
            dut.tl_d_ready.value = rng.random() < 0.8
            await RisingEdge(dut.tl_clk)
            if dut.tl_d_valid.value and dut.tl_d_ready.value:
                has_data = dut.tl_d_opcode.value == ACCESS_ACK_DATA
                left = (left or beats(int(dut.tl_d_size.value), has_data)) - 1
                if not left:
                    busy.remove(int(dut.tl_d_source.value))

    cocotb.start_soon(take_answers())
    for address in addresses:
        while len(busy) == SOURCES:
            await RisingEdge(dut.tl_clk)
        source = rng.choice(sorted(set(range(SOURCES)) - busy))
        busy.add(source)
        opcode = rng.choices(range(6), (3, 3, 1, 1, 6, 1))[0]
        size = rng.randint(0, 5)
        address &= -1 << size
        lanes = (1 << min(1 << size, WORD_BYTES)) - 1 << address % WORD_BYTES
        dut.tl_a_opcode.value, dut.tl_a_size.value = opcode, size
        dut.tl_a_source.value, dut.tl_a_address.value = source, address
        for _ in range(beats(size, opcode < GET)):
            dut.tl_a_mask.value = lanes & (
                rng.randrange(16) if opcode == PUT_PARTIAL else 15
            )
            await send(dut.tl_clk, dut.tl_a_valid, dut.tl_a_ready, rng)
    while busy:
        await RisingEdge(dut.tl_clk)


async def slave(dut, rng, memory_bytes):
    """Answers in any order, and denies what lies beyond its memory."""
    waiting = []

    async def take_requests():
        left = 0
        while True:
            dut.tl_a_ready.value = rng.random() < 0.7
            await RisingEdge(dut.tl_clk)
            if dut.tl_a_valid.value and dut.tl_a_ready.value:
                opcode, size = int(dut.tl_a_opcode.value), int(dut.tl_a_size.value)
                left = (left or beats(size, opcode < GET)) - 1
                if not left:
                    kind = ACCESS_ACK if opcode <= PUT_PARTIAL else ACCESS_ACK_DATA
                    kind = HINT_ACK if opcode == HINT else kind
                    denied = int(dut.tl_a_address.value) >= memory_bytes
                    waiting.append(
                        Answer(kind, size, int(dut.tl_a_source.value), denied)
                    )

    cocotb.start_soon(take_requests())
    while True:
        await RisingEdge(dut.tl_clk)
        if waiting and rng.random() < 0.4:
            answer = waiting.pop(rng.randrange(len(waiting)))
            dut.tl_d_opcode.value, dut.tl_d_size.value = answer.opcode, answer.size
            dut.tl_d_source.value, dut.tl_d_denied.value = answer.source, answer.denied
            for _ in range(beats(answer.size, answer.opcode == ACCESS_ACK_DATA)):
                await send(dut.tl_clk, dut.tl_d_valid, dut.tl_d_ready, rng)
