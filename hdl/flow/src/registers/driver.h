#ifndef HSC_DRIVER_H
#define HSC_DRIVER_H

#include <stdint.h>

/* Define these first if the registers need other accessors, or your CPU a fence. */
#ifndef HSC_READ
#define HSC_READ(address) (*(volatile uint32_t *)(address))
#endif
#ifndef HSC_WRITE
#define HSC_WRITE(address, word) (*(volatile uint32_t *)(address) = (word))
#endif
#ifndef HSC_FENCE
#ifdef __GNUC__
#define HSC_FENCE() __asm__ volatile("" ::: "memory")
#else
#define HSC_FENCE() ((void)0)
#endif
#endif
/* Where the watched bus sees the registers, if not where the program does. */
#ifndef HSC_BUS_ADDRESS
#define HSC_BUS_ADDRESS(base) (base)
#endif
/* The reads of `status` after which a wait fails. */
#ifndef HSC_PATIENCE
#define HSC_PATIENCE 4000000u
#endif

/* What runs while the monitor counts is inlined, so that it needs no stack. The rest is not, so
 * that it adds nothing to the caller's frame. */
#ifdef __GNUC__
#define HSC_INLINE static inline __attribute__((always_inline))
#define HSC_APART static __attribute__((noinline, unused))
#else
#define HSC_INLINE static inline
#define HSC_APART static inline
#endif

enum hsc_result {
    HSC_OK = 0,
    HSC_NO_MONITOR,  /* No monitor of this version answers at the base. Nothing was written. */
    HSC_UNSUPPORTED, /* The monitor cannot do what the options ask. Nothing was written. */
    HSC_TIMEOUT,     /* It did not finish a command. */
    HSC_DISTURBED    /* Its ring's pointers make no sense: something else has reset it. */
};

/* Zeros are the defaults. */
struct hsc_options {
    uint32_t granularity; /* The bytes of a range: a power of two from 4. The default is 4096. */
    uint32_t types;       /* HSC_TYPE_ bits. The default counts all. */
    uint64_t first, last; /* With FRL_map and `last`: count only from byte `first` to `last`. */
    int use_dyn;          /* Count with FRL_dyn although FRL_map is fitted. */
};

/* Prints one character. */
typedef void hsc_put(char character);

/* What follows, down to the calls, is private. */

#define HSC_AT_(name) (base + HSC_##name##_OFFSET)
#define HSC_GET_(word, field) (((word) & HSC_##field##_MASK) >> HSC_##field##_SHIFT)
#define HSC_PUT_(value, field) (((uint32_t)(value) << HSC_##field##_SHIFT) & HSC_##field##_MASK)

HSC_INLINE void hsc_issue_(uintptr_t base, uint32_t opcode) {
    uint32_t sequence = HSC_GET_(HSC_READ(HSC_AT_(COMMAND)), COMMAND_SEQUENCE) + 1;
    HSC_WRITE(HSC_AT_(COMMAND),
              HSC_KEY | HSC_PUT_(opcode, COMMAND_OPCODE) | HSC_PUT_(sequence, COMMAND_SEQUENCE));
}

HSC_INLINE int hsc_is_enabled_(uintptr_t base) {
    return (HSC_READ(HSC_AT_(INIT)) & HSC_INIT_ENABLE_MASK) != 0;
}

HSC_INLINE enum hsc_result hsc_await_(uintptr_t base) {
    uint32_t patience = HSC_PATIENCE;
    while (HSC_READ(HSC_AT_(STATUS)) & HSC_STATUS_COMMAND_PENDING_MASK) {
        if (--patience == 0) return HSC_TIMEOUT;
    }
    return HSC_OK;
}

HSC_INLINE enum hsc_result hsc_switch_(uintptr_t base, int on) {
    HSC_FENCE();
    if (hsc_is_enabled_(base) == on) return HSC_OK;
    if (hsc_await_(base)) return HSC_TIMEOUT;
    HSC_WRITE(HSC_AT_(INIT), HSC_READ(HSC_AT_(INIT)) ^ HSC_INIT_ENABLE_MASK);
    hsc_issue_(base, HSC_OPCODE_INIT);
    /* A read cannot pass a posted write, so the command is now ahead of what follows. */
    (void)HSC_READ(HSC_AT_(STATUS));
    HSC_FENCE();
    return HSC_OK;
}

/* Prints a word and a space, and takes it into the line's CRC-32. */
HSC_APART uint32_t hsc_word_(hsc_put *put, uint32_t word, uint32_t crc) {
    int shift = 28;
    while (shift > 0 && word >> shift == 0) shift -= 4;
    for (; shift >= 0; shift -= 4) put("0123456789abcdef"[word >> shift & 15]);
    put(' ');
    crc ^= word;
    for (shift = 0; shift < 32; shift++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320u : 0);
    return crc;
}

HSC_APART uint32_t hsc_open_line_(hsc_put *put, uint32_t place) {
    const char *mark = HSC_PRINTOUT_MARK;
    while (*mark) put(*mark++);
    return hsc_word_(put, place, 0xffffffffu);
}

HSC_APART void hsc_close_line_(hsc_put *put, uint32_t crc) {
    hsc_word_(put, ~crc, 0);
    put('\n');
}

HSC_APART void hsc_line_(hsc_put *put, uint32_t place, uintptr_t from, uint32_t words) {
    uint32_t crc = hsc_open_line_(put, place);
    for (; words > 0; words--, from += 4) crc = hsc_word_(put, HSC_READ(from), crc);
    hsc_close_line_(put, crc);
}

HSC_APART void hsc_registers_(uintptr_t base, hsc_put *put, uint32_t offset, uint32_t words) {
    while (words > 0) {
        uint32_t now = words < 16 ? words : 16;
        hsc_line_(put, offset, base + offset, now);
        offset += 4 * now;
        words -= now;
    }
}

/* Prints the records that are in the ring now, and frees them. */
HSC_APART enum hsc_result hsc_take_(uintptr_t base, hsc_put *put) {
    uint32_t geometry = HSC_READ(HSC_AT_(GEOMETRY)), written = HSC_READ(HSC_AT_(RING_WRITE));
    uint32_t depth = (uint32_t)1 << HSC_GET_(geometry, GEOMETRY_RING_LOG2);
    uint32_t words_log2 = HSC_RECORD_WORDS_LOG2(geometry);
    uint16_t next = (uint16_t)HSC_GET_(HSC_READ(HSC_AT_(RING_READ)), RING_READ_POINTER);
    uint16_t end = (uint16_t)HSC_GET_(written, RING_WRITE_POINTER);
    if (HSC_GET_(written, RING_WRITE_KEY) != HSC_KEY || (uint16_t)(end - next) > depth) {
        return HSC_DISTURBED;
    }
    for (; next != end; next++) {
        uintptr_t from = HSC_AT_(RING) + ((next & (depth - 1)) << words_log2 << 2);
        hsc_line_(put, HSC_PRINTOUT_RECORD + next, from, (uint32_t)1 << words_log2);
    }
    HSC_WRITE(HSC_AT_(RING_READ), written);
    return HSC_OK;
}

/* Takes records until no command is pending and no sweep under way: both may wait for the ring. */
HSC_APART enum hsc_result hsc_settle_(uintptr_t base, hsc_put *put) {
    uint32_t patience;
    for (patience = HSC_PATIENCE; patience > 0; patience--) {
        uint32_t status = HSC_READ(HSC_AT_(STATUS));
        enum hsc_result result = hsc_take_(base, put);
        if (result || !(status & (HSC_STATUS_COMMAND_PENDING_MASK | HSC_STATUS_SWEEPING_MASK))) {
            return result;
        }
    }
    return HSC_TIMEOUT;
}

HSC_APART enum hsc_result hsc_empty_(uintptr_t base, hsc_put *put, int flush, int paused) {
    enum hsc_result result = hsc_settle_(base, put);
    if (paused) hsc_line_(put, HSC_PRINTOUT_PAUSE, 0, 0);
    if (result || !flush) return result;
    hsc_issue_(base, HSC_OPCODE_SWAP_ALL);
    return hsc_settle_(base, put);
}

HSC_INLINE enum hsc_result hsc_pause_and_empty_(uintptr_t base, hsc_put *put, int flush) {
    int was_enabled = hsc_is_enabled_(base);
    enum hsc_result result = hsc_switch_(base, 0);
    if (!result) result = hsc_empty_(base, put, flush, was_enabled);
    return result ? result : hsc_switch_(base, was_enabled);
}

HSC_APART void hsc_describe_(uintptr_t base, hsc_put *put) {
    uint64_t on_the_bus = HSC_BUS_ADDRESS(base);
    uint32_t system = HSC_READ(HSC_AT_(SYSTEM)), crc;
    hsc_registers_(base, put, HSC_IDENTITY_OFFSET, HSC_SETTINGS_OFFSET / 4 + 1);
    hsc_registers_(base, put, HSC_MAP_CAPABILITY_OFFSET,
                   (HSC_WATCH_IGNORED_OFFSET - HSC_MAP_CAPABILITY_OFFSET) / 4 + HSC_WATCH_IGNORED_WORDS);
    hsc_registers_(base, put, HSC_SYSTEM_OFFSET, 1);
    hsc_registers_(base, put, HSC_SYSTEM_TAP_OFFSET, HSC_GET_(system, SYSTEM_TAPS));
    hsc_registers_(base, put, HSC_SYSTEM_NAMES_OFFSET, HSC_GET_(system, SYSTEM_NAME_WORDS));
    crc = hsc_word_(put, (uint32_t)on_the_bus, hsc_open_line_(put, HSC_PRINTOUT_BASE));
    hsc_close_line_(put, hsc_word_(put, (uint32_t)(on_the_bus >> 32), crc));
}

HSC_APART enum hsc_result hsc_prepare_(uintptr_t base, const struct hsc_options *options, hsc_put *put) {
    uint32_t bytes = options->granularity ? options->granularity : 4096, bytes_log2 = 2;
    uint32_t capability, map_mode;
    int uses_map;
    if (HSC_READ(HSC_AT_(IDENTITY)) != HSC_IDENTITY_VALUE) return HSC_NO_MONITOR;
    if (HSC_READ(HSC_AT_(VERSION)) != HSC_VERSION_VALUE) return HSC_NO_MONITOR;
    capability = HSC_READ(HSC_AT_(CAPABILITY));
    uses_map = (capability & HSC_CAPABILITY_MAP_MASK) && !options->use_dyn;
    while (bytes_log2 < (uses_map ? HSC_MOST_RANGE_LOG2 : HSC_MOST_DYN_RANGE_LOG2) && bytes >> bytes_log2 > 1) {
        bytes_log2++;
    }
    if (bytes != (uint32_t)1 << bytes_log2 || !HSC_RECORD_WORDS_LOG2(HSC_READ(HSC_AT_(GEOMETRY))) ||
        HSC_GET_(HSC_PUT_(options->types, INIT_TRANSACT_TYPE), INIT_TRANSACT_TYPE) != options->types ||
        options->first > options->last ||
        (!uses_map && (options->last || !(capability & HSC_CAPABILITY_DYNAMIC_MASK)))) {
        return HSC_UNSUPPORTED;
    }
    if (HSC_GET_(capability, CAPABILITY_ADDRESS_BITS) <= 30 && options->last >> 32) return HSC_UNSUPPORTED;

    hsc_issue_(base, HSC_OPCODE_RESET);
    if (hsc_await_(base)) return HSC_TIMEOUT;
    map_mode = HSC_PUT_(bytes_log2, MAP_MODE_RANGE_LOG2) | HSC_PUT_(uses_map, MAP_MODE_SELECT);
    HSC_WRITE(HSC_AT_(MAP_MODE), map_mode | HSC_PUT_(options->last != 0, MAP_MODE_WINDOW));
    HSC_WRITE(HSC_AT_(WATCH_FIRST), (uint32_t)options->first);
    HSC_WRITE(HSC_AT_(WATCH_FIRST) + 4, (uint32_t)(options->first >> 32));
    HSC_WRITE(HSC_AT_(WATCH_LAST), (uint32_t)options->last);
    HSC_WRITE(HSC_AT_(WATCH_LAST) + 4, (uint32_t)(options->last >> 32));
    HSC_WRITE(HSC_AT_(MODE), HSC_MODE_ALIGNED_MASK | HSC_MODE_SPLIT_MASK);
    HSC_WRITE(HSC_AT_(INIT),
              HSC_PUT_(bytes / 4 - 1, INIT_MAXRANGE) | HSC_PUT_(options->types, INIT_TRANSACT_TYPE));
    hsc_issue_(base, HSC_OPCODE_INIT);
    if (hsc_await_(base)) return HSC_TIMEOUT;
    hsc_describe_(base, put);
    return HSC_OK;
}

HSC_APART enum hsc_result hsc_close_(uintptr_t base, hsc_put *put) {
    uint32_t taps = HSC_GET_(HSC_READ(HSC_AT_(SYSTEM)), SYSTEM_TAPS), sequence;
    enum hsc_result result = hsc_empty_(base, put, 1, 0);
    if (result) return result;
    sequence = HSC_GET_(HSC_READ(HSC_AT_(SNAPSHOT)), SNAPSHOT_SEQUENCE) + 1;
    HSC_WRITE(HSC_AT_(SNAPSHOT), HSC_KEY | HSC_PUT_(sequence, SNAPSHOT_SEQUENCE));
    (void)HSC_READ(HSC_AT_(SNAPSHOT));
    hsc_registers_(base, put, HSC_SYSTEM_SEEN_OFFSET, 2 * taps);
    hsc_registers_(base, put, HSC_SYSTEM_LOST_OFFSET, 2 * taps);
    hsc_registers_(base, put, HSC_SEEN_OFFSET, (HSC_LOST_OFFSET - HSC_SEEN_OFFSET) / 4 + HSC_LOST_WORDS);
    return HSC_OK;
}

/* The calls. `base` is the address of the registers, such as HSC_BASE. */

/* Resets the monitor, prints what it is, and starts counting. */
HSC_INLINE enum hsc_result hsc_start(uintptr_t base, const struct hsc_options *options, hsc_put *put) {
    enum hsc_result result = hsc_prepare_(base, options, put);
    return result ? result : hsc_switch_(base, 1);
}

/* Stops counting, and keeps the counts. */
HSC_INLINE enum hsc_result hsc_stop(uintptr_t base) {
    return hsc_switch_(base, 0);
}

/* Counts on. With FRL_dyn's ring full it fails: call hsc_drain first. */
HSC_INLINE enum hsc_result hsc_resume(uintptr_t base) {
    return hsc_switch_(base, 1);
}

/* The records that wait in the ring. */
HSC_INLINE uint16_t hsc_waiting(uintptr_t base) {
    uint32_t written = HSC_GET_(HSC_READ(HSC_AT_(RING_WRITE)), RING_WRITE_POINTER);
    return (uint16_t)(written - HSC_GET_(HSC_READ(HSC_AT_(RING_READ)), RING_READ_POINTER));
}

/* Prints those records. The monitor does not count meanwhile. */
HSC_INLINE enum hsc_result hsc_drain(uintptr_t base, hsc_put *put) {
    return hsc_pause_and_empty_(base, put, 0);
}

/* Likewise, and also prints all that is still in the counters. */
HSC_INLINE enum hsc_result hsc_flush(uintptr_t base, hsc_put *put) {
    return hsc_pause_and_empty_(base, put, 1);
}

/* Stops, flushes, and prints the totals, which end the printout. */
HSC_INLINE enum hsc_result hsc_finish(uintptr_t base, hsc_put *put) {
    enum hsc_result result = hsc_switch_(base, 0);
    return result ? result : hsc_close_(base, put);
}

#endif
