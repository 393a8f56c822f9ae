// Stands for a board: runs soc.v, with its serial port on a pseudo-terminal.
//
// Usage: board BURST. It prints the terminal's path. A line on standard input then runs the masters
// to their end, dumped to soc.vcd, and it prints "done". It ends with its standard input.

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "Vsoc.h"
#include "verilated_vcd_c.h"

// The export's --clock-hz over its --baud.
constexpr int CLOCKS_A_BIT = 8;
// With so many clocks of silence, the monitor has answered.
constexpr int QUIET_CLOCKS = 40 * CLOCKS_A_BIT;

struct Board {
  Vsoc soc;
  VerilatedVcdC waves;
  int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  uint64_t steps_dumped = 0;
  int clocks_into_byte = 0, quiet_clocks = 0;
  unsigned char byte = 0;

  // One clock of the CPU and two of the DMA engine, in steps of 2500 ps.
  void tick() {
    for (int step = 0; step < 8; step++) {
      soc.cpu_clk = step >= 4;
      soc.dma_clk = (step + 1) / 2 % 2;
      soc.eval();
      if (waves.isOpen()) waves.dump(2500 * steps_dumped++);
    }
    listen();
  }

  void listen() {
    quiet_clocks++;
    if (clocks_into_byte == 0 && soc.uart_tx) return;
    quiet_clocks = 0;
    if (clocks_into_byte++ % CLOCKS_A_BIT != CLOCKS_A_BIT / 2) return;
    if (clocks_into_byte < 9 * CLOCKS_A_BIT) {
      byte = byte >> 1 | soc.uart_tx << 7;
    } else {
      clocks_into_byte = 0;
      if (write(terminal, &byte, 1) != 1) exit(1);
    }
  }

  void send(unsigned char sent) {
    for (int bit = 0, frame = 1 << 9 | sent << 1; bit < 10; bit++) {
      soc.uart_rx = frame >> bit & 1;
      for (int clock = 0; clock < CLOCKS_A_BIT; clock++) tick();
    }
    quiet_clocks = 0;
  }

  void start_masters() {
    soc.trace(&waves, 1);
    waves.open("soc.vcd");
    for (int clock = 0; clock < 8; clock++) tick();
    soc.run = 1;
  }

  // For a while, so that the host is answered meanwhile.
  void run_masters() {
    bool were_done = soc.done;
    for (int clock = 0; clock < 100; clock++) tick();
    if (!were_done) return;
    waves.close();
    puts("done");
  }
};

int main(int count, char **arguments) {
  int burst = count == 2 ? atoi(arguments[1]) : 0;
  if (burst < 1 || burst > 256 || burst & (burst - 1)) {
    fputs("usage: board BURST, a power of two from 1 to 256\n", stderr);
    return 2;
  }
  Verilated::traceEverOn(true);
  Board board;
  // The far end is kept open too, so that the terminal outlives a client.
  if (grantpt(board.terminal) || unlockpt(board.terminal) || open(ptsname(board.terminal), O_RDWR | O_NOCTTY) < 0) {
    perror("board: no pseudo-terminal");
    return 1;
  }
  board.soc.burst_less_one = burst - 1;
  board.soc.uart_rx = board.soc.rst = 1;
  for (int clock = 0; clock < 8; clock++) board.tick();
  board.soc.rst = 0;
  board.clocks_into_byte = 0;
  setlinebuf(stdout);
  puts(ptsname(board.terminal));

  pollfd inputs[] = {{board.terminal, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
  while (poll(inputs, 2, board.waves.isOpen() ? 0 : -1) >= 0) {
    unsigned char received[256];
    if (inputs[0].revents) {
      ssize_t length = read(board.terminal, received, sizeof received);
      for (ssize_t at = 0; at < length; at++) board.send(received[at]);
      while (board.quiet_clocks < QUIET_CLOCKS) board.tick();
    }
    if (inputs[1].revents) {
      if (read(STDIN_FILENO, received, sizeof received) <= 0) break;
      board.start_masters();
    }
    if (board.waves.isOpen()) board.run_masters();
  }
}
