/* Finds the primes below 2048 with a sieve, and measures that. */

#include <generated/csr.h>
#include <generated/hsc_driver.h>

enum { LIMIT = 2048, RANGE = 256, END_OF_TRANSMISSION = 4 };

/* No two arrays share a range, and each access in the source is one on the bus. */
__attribute__((aligned(RANGE))) volatile uint8_t sieve[LIMIT];
__attribute__((aligned(RANGE))) volatile uint16_t primes[LIMIT / 4];

static void put(char character) {
    while (uart_txfull_read()) {}
    uart_rxtx_write(character);
}

__attribute__((noinline)) static void find_primes(void) {
    for (int number = 2; number < LIMIT; number++) sieve[number] = 1;
    for (int number = 2, found = 0; number < LIMIT; number++) {
        if (!sieve[number]) continue;
        primes[found++] = number;
        for (int multiple = 2 * number; multiple < LIMIT; multiple += number) sieve[multiple] = 0;
    }
}

int main(void) {
    static const struct hsc_options options = {.granularity = RANGE};
    if (hsc_start(HSC_BASE, &options, put) == HSC_OK) {
        find_primes();
        hsc_finish(HSC_BASE, put);
    }
    put(END_OF_TRANSMISSION);
    for (;;) {}
}

__asm__(".pushsection .start, \"ax\"\n"
        ".globl _start\n"
        "_start: la sp, stack_top\n"
        "        j main\n"
        ".popsection");
