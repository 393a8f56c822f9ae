"""Other people's masters and slaves on each bus, with stalls and error answers.

Each master accesses the addresses that it is given. Those from MEMORY_BYTES up fail.
"""

from collections import deque
from itertools import count

import cocotb
import tilelink
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.ahb import AHBBus, AHBLiteMaster, AHBLiteSlaveRAM
from cocotbext.apb import ApbBus, ApbHost, ApbRam
from cocotbext.avalon import AvalonMMMasterBFM, AvalonMMSlaveBFM
from cocotbext.obi import ObiBus, ObiHost
from cocotbext.wishbone.driver import WBOp, WishboneMaster
from cocotbext.wishbone.monitor import WishboneSlave

MEMORY_BYTES = 512


def batches(addresses):
    return (addresses[start : start + 4] for start in range(0, len(addresses), 4))


async def ahb(dut, rng, addresses):
    bus = AHBBus.from_prefix(dut, "ahb")
    ready = (rng.random() < 0.6 for _ in count())
    AHBLiteSlaveRAM(
        bus, dut.clk, dut.rst, bp=ready, mem_size=MEMORY_BYTES, reset_act_low=False
    )
    master = AHBLiteMaster(bus, dut.clk, dut.rst)
    for batch in batches(addresses):
        modes = [rng.randrange(2) for _ in batch]
        sizes = [rng.choice((1, 2, 4)) for _ in batch]
        await master.custom(batch, [0] * len(batch), modes, sizes, rng.random() < 0.7)


async def queue_accesses(host, rng, addresses):
    for address in addresses:
        fails = address >= MEMORY_BYTES
        if rng.random() < 0.5:
            host.write_nowait(address, 1, strb=rng.randint(1, 15), error_expected=fails)
        else:
            host.read_nowait(address, error_expected=fails)
    await host.wait()


async def apb(dut, rng, addresses):
    bus = ApbBus.from_prefix(dut, "apb")
    memory = ApbRam(bus, dut.apb_clk, size=4 * MEMORY_BYTES)
    memory.privileged_addrs = [[MEMORY_BYTES, 4 * MEMORY_BYTES]]
    memory.enable_backpressure(rng.randrange(1 << 30))
    await ClockCycles(dut.apb_clk, 2)
    await queue_accesses(ApbHost(bus, dut.apb_clk), rng, addresses)


async def obi_slave(dut, rng):
    """The library's own takes the address of the clock before its grant."""
    failures = deque()
    while True:
        await RisingEdge(dut.clk)
        is_held = dut.obi_rvalid.value and not dut.obi_rready.value
        if dut.obi_req.value and dut.obi_gnt.value:
            failures.append(int(dut.obi_addr.value) >= MEMORY_BYTES)
        dut.obi_gnt.value = rng.random() < 0.6
        if not is_held:
            dut.obi_rvalid.value = answers = bool(failures) and rng.random() < 0.5
            dut.obi_err.value = answers and failures.popleft()


async def obi(dut, rng, addresses):
    cocotb.start_soon(obi_slave(dut, rng))
    host = ObiHost(ObiBus.from_prefix(dut, "obi"), dut.clk, max_outstanding=4)
    host.enable_backpressure(rng.randrange(1 << 30))
    await queue_accesses(host, rng, addresses)


class AvalonSlave(AvalonMMSlaveBFM):
    def read_word(self, address, byteenable):
        return address

    def write_word(self, address, data, byteenable):
        pass


async def avalon_burst(dut, rng, address):
    """The library's master makes none, but its slave takes them."""
    strobe, words = rng.choice((dut.avm_read, dut.avm_write)), rng.randint(2, 8)
    dut.avm_address.value, dut.avm_burstcount.value = address, words
    for _ in range(words if strobe is dut.avm_write else 1):
        strobe.value = 1
        dut.avm_byteenable.value = rng.randrange(16) if strobe is dut.avm_write else 15
        await RisingEdge(dut.avm_clk)
        while dut.avm_waitrequest.value:
            await RisingEdge(dut.avm_clk)
        strobe.value = 0
        if rng.random() < 0.3:
            await RisingEdge(dut.avm_clk)


async def avm(dut, rng, addresses):
    slave = AvalonSlave.from_prefix(dut, "avm", dut.avm_clk, read_latency=3)
    slave.set_pause_generator(rng.random() < 0.3 for _ in count())
    slave.start()
    master = AvalonMMMasterBFM.from_prefix(dut, "avm", dut.avm_clk)
    master.start()
    for read, write, *bursts in batches(addresses):
        await master.read(read)
        await master.write(write, 1, byteenable=rng.randint(1, 15))
        for address in bursts:
            await avalon_burst(dut, rng, address)
        # The library's master would take a burst's words for its own.
        await ClockCycles(dut.avm_clk, 20)


async def tl(dut, rng, addresses):
    cocotb.start_soon(tilelink.slave(dut, rng, MEMORY_BYTES))
    await tilelink.master(dut, rng, addresses)


async def wb(dut, rng, addresses):
    names = {name: name for name in ("cyc", "stb", "we", "adr", "ack")}
    names |= {"datwr": "dat_w", "datrd": "dat_r"}
    replies = (2 if address >= MEMORY_BYTES else 1 for address in addresses)
    waits = (rng.randrange(4) for _ in count())
    master = WishboneMaster(dut, "wb", dut.clk, signals_dict=names)
    WishboneSlave(
        dut, "wb", dut.clk, signals_dict=names, ackgen=replies, waitreplygen=waits
    )
    for batch in batches(addresses):
        await master.send_cycle(
            [WBOp(it, rng.choice((None, 1)), sel=rng.randint(1, 15)) for it in batch]
        )
