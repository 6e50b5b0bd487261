/*
 * The jitter's generator: xoroshiro128+ (Blackman and Vigna), seeded by SplitMix64. It has no
 * multiplication, so the simulator can run the same one in vector lanes. Private to the project.
 */
#ifndef FIBRETRY_RANDOM_H
#define FIBRETRY_RANDOM_H

#include <stdint.h>

static inline uint64_t fibretry_rotate(uint64_t bits, int count)
{
    return bits << count | bits >> (64 - count);
}

/* Output `index` of the SplitMix64 stream that starts at `seed`. */
static inline uint64_t fibretry_mix(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed + (index + 1) * UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

/* The state starts as outputs 0 and 1 of the seed's stream, which are never both zero. */
static inline uint64_t fibretry_random_next(uint64_t *first, uint64_t *second)
{
    const uint64_t sum = *first + *second;
    const uint64_t both = *first ^ *second;
    *first = fibretry_rotate(*first, 24) ^ both ^ both << 16;
    *second = fibretry_rotate(both, 37);
    return sum;
}

/* The top 52 bits as a number in [0, 1). */
static inline double fibretry_unit(uint64_t bits)
{
    const union {
        uint64_t bits;
        double value;
    } from_one_to_two = {UINT64_C(0x3FF) << 52 | bits >> 12};
    return from_one_to_two.value - 1;
}

#endif
