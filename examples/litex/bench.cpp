// Stands for a board: runs the SoC until its firmware ends, with the console on standard output.
//
// Usage: bench TALLY. It also counts the CPU's transfers from their wires, and writes a row of
// master, range, reads, writes, bytes and clocks for each range to that file.

#include <generated/mem.h>
// Second, so that the base is LiteX's.
#include <generated/hsc_driver.h>

#include <bitset>
#include <cstdio>
#include <map>

#include "Vsoc.h"

constexpr uint32_t RANGE = 256;
constexpr char END_OF_TRANSMISSION = 4;
constexpr int MOST_CLOCKS = 5'000'000;

struct Sums {
  unsigned reads, writes, bytes, clocks;
};

// Whether the firmware has the monitor enabled, told from what it writes there.
struct Switch {
  bool is_on = false, is_staged = false;

  void write(uint32_t offset, uint32_t word) {
    uint32_t opcode = (word & HSC_COMMAND_OPCODE_MASK) >> HSC_COMMAND_OPCODE_SHIFT;
    if (offset == HSC_INIT_OFFSET) is_staged = word & HSC_INIT_ENABLE_MASK;
    if (offset == HSC_COMMAND_OFFSET && opcode == HSC_OPCODE_INIT) is_on = is_staged;
  }
};

struct Master {
  const char *name;
  CData &cyc, &stb, &ack, &we, &sel;
  IData &adr, &dat_w;
  unsigned waited = 0;
  std::map<uint32_t, Sums> ranges = {};

  void sample(Switch &monitor) {
    if (!cyc || !stb) return;
    if (!ack) {
      waited++;
      return;
    }
    uint32_t address = 4 * adr, offset = address - HSC_BASE;
    if (offset < HSC_SIZE) {
      if (we) monitor.write(offset, dat_w);
    } else if (monitor.is_on) {
      Sums &sums = ranges[address / RANGE * RANGE];
      (we ? sums.writes : sums.reads)++;
      sums.bytes += std::bitset<4>(sel).count();
      sums.clocks += waited;
    }
    waited = 0;
  }
};

int main(int count, char **arguments) {
  FILE *tally = count == 2 ? fopen(arguments[1], "w") : nullptr;
  if (!tally) {
    fputs("usage: bench TALLY, a file to write\n", stderr);
    return 2;
  }
  Vsoc soc;
  Switch monitor;
#define MASTER(it) \
  Master{#it, soc.it##_cyc, soc.it##_stb, soc.it##_ack, soc.it##_we, soc.it##_sel, soc.it##_adr, soc.it##_dat_w}
  Master masters[] = {MASTER(fetch), MASTER(data)};

  soc.serial_source_ready = 1;
  for (int clock = 0;; clock++) {
    if (clock == MOST_CLOCKS) {
      fputs("bench: the firmware does not end\n", stderr);
      return 1;
    }
    soc.clk = 0;
    soc.eval();
    for (Master &master : masters) master.sample(monitor);
    if (soc.serial_source_valid) {
      if (soc.serial_source_data == END_OF_TRANSMISSION) break;
      putchar(soc.serial_source_data);
    }
    soc.clk = 1;
    soc.eval();
  }

  for (Master &master : masters) {
    for (auto [address, sums] : master.ranges) {
      fprintf(tally, "%s,0x%x,%u,%u,%u,%u\n", master.name, address, sums.reads, sums.writes, sums.bytes, sums.clocks);
    }
  }
  return fclose(tally) != 0;
}
