/* Counts how often each hex digit occurs in some random numbers. */

#include <stdint.h>

enum { SAMPLES = 256, DIGITS = 16, DIGITS_PER_SAMPLE = 4 };

/* Aligned so that no two arrays share a range, and volatile so that each access below is one on the bus. */
#define WATCHED __attribute__((aligned(64))) volatile

WATCHED uint32_t samples[SAMPLES];
WATCHED uint32_t histogram[DIGITS];
WATCHED uint32_t cumulative[DIGITS];

int main(void) {
    uint32_t state = 1;
    for (int i = 0; i < SAMPLES; i++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        samples[i] = state;
    }

    for (int i = 0; i < DIGITS; i++)
        histogram[i] = 0;
    for (int i = 0; i < SAMPLES; i++) {
        uint32_t sample = samples[i];
        for (int digit = 0; digit < DIGITS_PER_SAMPLE; digit++, sample /= DIGITS)
            histogram[sample % DIGITS]++;
    }

    uint32_t sum = 0;
    for (int i = 0; i < DIGITS; i++) {
        sum += histogram[i];
        cumulative[i] = sum;
    }
    return 0;
}

/* EBREAK halts PicoRV32 and raises its `trap` output. */
__asm__(".pushsection .start, \"ax\"\n"
        ".globl _start\n"
        "_start: la sp, stack_top\n"
        "        call main\n"
        "        ebreak\n"
        ".popsection");
