#include "sim/model/random.h"

#include "common/macros.h"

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
