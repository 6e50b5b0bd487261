#include "sim/model/random.h"

#include "common/error.h"
#include "sim/model/vector.h"

uint64_t random_key(uint64_t seed, StreamPurpose purpose)
{
    return fibretry_mix(fibretry_mix(seed, 0), purpose);
}

Random random_stream(uint64_t seed, StreamPurpose purpose, uint64_t number)
{
    const uint64_t key = fibretry_mix(random_key(seed, purpose), number);
    Random random;
    for (size_t i = 0; i < COUNT_OF(random.state); i++)
        random.state[i] = fibretry_mix(key, i);
    return random;
}

enum { FILL_LANES = 16 };

/* Each vector lane runs a xoroshiro128+ of its own. `count` is a multiple of the lanes. */
KERNEL void fill_lanes(uint64_t key, double low, double width, double *values, size_t count)
{
    uint64_t state[2][FILL_LANES];
    for (size_t lane = 0; lane < FILL_LANES; lane++) {
        state[0][lane] = fibretry_mix(key, 2 * lane);
        state[1][lane] = fibretry_mix(key, 2 * lane + 1);
    }
    for (double *row = values; row < values + count; row += FILL_LANES) {
#pragma omp simd
        for (size_t lane = 0; lane < FILL_LANES; lane++) {
            const uint64_t bits = fibretry_random_next(&state[0][lane], &state[1][lane]);
            row[lane] = low + width * (fibretry_unit(bits) + 0x1p-53);
        }
    }
}

void random_fill(Random *random, double low, double width, double *values, size_t count)
{
    const size_t whole = count / FILL_LANES * FILL_LANES;
    if (whole > 0)
        fill_lanes(random_bits(random), low, width, values, whole);
    for (size_t i = whole; i < count; i++)
        values[i] = low + width * random_unit(random);
}

static unsigned long next_word(void *random)
{
    return (unsigned long)(random_bits(random) >> 32);
}

static double next_unit(void *random)
{
    return random_unit(random);
}

gsl_rng random_for_gsl(Random *random)
{
    static const gsl_rng_type type = {.name = "xoshiro256++",
                                      .max = UINT32_MAX,
                                      .size = sizeof(Random),
                                      .get = next_word,
                                      .get_double = next_unit};
    return (gsl_rng){.type = &type, .state = random};
}
