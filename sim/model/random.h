/* Independent random streams, fixed by a 64-bit seed and a stream's number. */
#ifndef SIM_MODEL_RANDOM_H
#define SIM_MODEL_RANDOM_H

#include "fib/retry/random.h"

#include <gsl/gsl_rng.h>

/* xoshiro256++, by Blackman and Vigna. */
typedef struct {
    uint64_t state[4];
} Random;

/* Streams for different purposes never share numbers. */
typedef enum {
    STREAM_RECOVERY,
    STREAM_JITTER,
    STREAM_FOLDS,
    STREAM_ARRIVALS,
    STREAM_SERVICE
} StreamPurpose;

uint64_t random_key(uint64_t seed, StreamPurpose purpose);
Random random_stream(uint64_t seed, StreamPurpose purpose, uint64_t number);

/* Draws `low + width × u` for each value, with u uniform on (0, 1). */
void random_fill(Random *random, double low, double width, double *values, size_t count);

/* Lets GSL's samplers draw from the stream. GSL's own generators cut seeds to 32 bits. */
gsl_rng random_for_gsl(Random *random);

static inline uint64_t random_bits(Random *random)
{
    uint64_t *s = random->state;
    const uint64_t bits = fibretry_rotate(s[0] + s[3], 23) + s[0];
    const uint64_t shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = fibretry_rotate(s[3], 45);
    return bits;
}

/* Uniform on (0, 1), with neither end. */
static inline double random_unit(Random *random)
{
    return fibretry_unit(random_bits(random)) + 0x1p-53;
}

#endif
