/* Measures the same accesses three times. Nothing else in RAM may show in a result. */

#include "hsc_driver.h"

#define RANGE(number) (*(volatile uint32_t *)(0x4000 + 64 * (number)))

static void put(char character) {
    *(volatile char *)0x10000000 = character;
}

static void say(const char *text) {
    while (*text) put(*text++);
}

/* Forty ranges in turn, so that FRL_dyn evicts with each and must be drained on the way. */
static __attribute__((noinline)) unsigned measure(const struct hsc_options *options) {
    unsigned failed = hsc_start(HSC_BASE, options, put);
    for (int round = 0; round < 3; round++) {
        for (int range = 0; range < 40; range++) {
            RANGE(range)++;
            if (hsc_waiting(HSC_BASE) > 8) failed |= hsc_drain(HSC_BASE, put);
        }
        if (round == 1) failed |= hsc_flush(HSC_BASE, put);
    }
    failed |= hsc_stop(HSC_BASE);
    RANGE(50) = 0;
    failed |= hsc_resume(HSC_BASE);
    RANGE(0) = 0;
    return failed | hsc_finish(HSC_BASE, put);
}

int main(void) {
    static const struct hsc_options runs[] = {
        {.granularity = 64, .use_dyn = 1},
        {.granularity = 64},
        {.granularity = 64, .types = HSC_TYPE_WRITE, .first = 0x4000, .last = 0x407f},
    };
    for (int run = 0; run < 3; run++) {
        say("measuring\n");
        say(measure(&runs[run]) ? "failed\n" : "done\n");
    }
    return 0;
}

__asm__(".pushsection .start, \"ax\"\n"
        ".globl _start\n"
        "_start: la sp, stack_top\n"
        "        call main\n"
        "        ebreak\n"
        ".popsection");
