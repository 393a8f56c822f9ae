/* The driver on registers that are only memory. Prints each result, and the writes that it took. */

#include <stdint.h>
#include <stdio.h>

static uint32_t registers[0x8000], writes;
#define HSC_READ(address) (registers[(address) / 4])
#define HSC_WRITE(address, word) (writes++, registers[(address) / 4] = (word))
#define HSC_PATIENCE 10
#include "hsc_driver.h"

static void put(char character) {
    (void)character;
}

static void attempt(uint32_t granularity, uint32_t types, uint64_t last) {
    struct hsc_options options = {granularity, types, 0, last, 0};
    int result = hsc_start(0, &options, put);
    printf("%d/%u ", result, (unsigned)writes);
}

int main(void) {
    attempt(0, 0, 0);
    /* A `soc` monitor with FRL_dyn alone. */
    registers[0] = 0x4853434d, registers[1] = 1, registers[2] = 0x1e051012, registers[3] = 0x000a0808;
    attempt(48, 0, 0);
    attempt(2, 0, 0);
    attempt(8192, 0, 0);
    attempt(0, 0x200, 0);
    attempt(0, 0, 0xfff);
    /* Its command stays pending. */
    registers[4] = 2;
    attempt(0, 0, 0);
    /* Its ring's pointer has no key. */
    registers[4] = 0;
    printf("%d", hsc_drain(0, put));
    return 0;
}
