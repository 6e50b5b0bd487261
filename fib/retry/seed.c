#include "shared.h"

#include "random.h"

#include <time.h>
#include <unistd.h>

/* Linux, macOS and the BSDs all have it, each in a different header. */
/* NOLINTNEXTLINE(readability-*-declaration*) */
int getentropy(void *buffer, size_t length);

uint64_t fibretry_random_seed(void)
{
    uint64_t seed = 0;
    if (getentropy(&seed, sizeof seed) != 0)
        seed = (uintptr_t)&seed;

    /* Where a sandbox denies entropy, these still set processes and calls apart. */
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    seed = fibretry_mix(seed, (uint64_t)getpid());
    seed = fibretry_mix(seed, (uint64_t)now.tv_sec);
    return fibretry_mix(seed, (uint64_t)now.tv_nsec);
}
