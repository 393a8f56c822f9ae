/* Sorts an array between filling it and summing it, and writes its own accesses as an HSC trace.
 * Global events 1 and 2 mark the start and the end of the sort. */

#include <inttypes.h>
#include <stdio.h>

enum { LENGTH = 48 };

/* The traced memory. An address in the trace is an offset in it, so every run gives the same. */
static struct {
    uint32_t before[0x1fa0 / 4];
    uint32_t keys[LENGTH]; /* 0x1fa0 to 0x205f: it crosses a page boundary. */
    uint32_t sum;
} memory;

static void trace(const uint32_t *word, const char *type) {
    printf("0x%zx,%s\n", (size_t)((const char *)word - (const char *)&memory), type);
}

static uint32_t load(const uint32_t *word) {
    trace(word, "read");
    return *word;
}

static void store(uint32_t *word, uint32_t value) {
    trace(word, "write");
    *word = value;
}

static void mark(int global) { printf("%d,global\n", global); }

int main(void) {
    uint32_t *keys = memory.keys;
    puts("address,type");

    for (uint32_t i = 0; i < LENGTH; i++) store(&keys[i], i * 29 % 53);

    mark(1);
    for (int i = 1; i < LENGTH; i++) {
        uint32_t key = load(&keys[i]), left;
        int place = i;
        for (; place > 0 && (left = load(&keys[place - 1])) > key; place--) store(&keys[place], left);
        store(&keys[place], key);
    }
    mark(2);

    for (int i = 0; i < LENGTH; i++) {
        uint32_t sum = load(&memory.sum);
        sum += load(&keys[i]);
        store(&memory.sum, sum);
        store(&keys[i], sum);
    }
    return fflush(stdout) != 0 || ferror(stdout);
}
