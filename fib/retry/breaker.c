/*
 * A circuit breaker over the last few attempts, which are a ring of bits.
 *
 *   closed  -> open    after a failure, if the ring is full and enough of it failed
 *   open    -> trying  with the first attempt that asks after `open_ns`; the rest are refused
 *   trying  -> closed, with an empty ring, if that attempt succeeds, and open if it fails
 *
 * Each change starts a new epoch, and an attempt counts only in the one that admitted it. Otherwise
 * a slow failure from before the outage's end could undo a trial's success.
 */
#include "shared.h"

enum { CLOSED, OPEN, TRYING };

fibretry_breaker fibretry_breaker_of(const fibretry_policy *policy)
{
    /* Rounded up, but not for the rounding error in a share such as 0.7%. 0 is no breaker. */
    const double failures = policy->breaker_percent * (double)policy->breaker_window / 100;
    const uint16_t whole = (uint16_t)failures;
    return (fibretry_breaker){.open_ns = policy->breaker_open_ns,
                              .window = (uint16_t)policy->breaker_window,
                              .threshold = (uint16_t)(whole + (failures > whole * (1 + 1e-12)))};
}

static void change(fibretry_breaker *breaker, uint8_t state)
{
    breaker->state = state;
    breaker->epoch++;
    breaker->count = 0;
    breaker->failures = 0;
}

bool fibretry_breaker_admit(fibretry_request *request, int64_t now_ns)
{
    fibretry_breaker *breaker = request->breaker;
    if (!breaker)
        return true;
    fibretry_lock(&breaker->is_locked);
    const bool is_trial =
        breaker->state == OPEN && fibretry_between(breaker->opened_ns, now_ns) >= breaker->open_ns;
    if (is_trial)
        change(breaker, TRYING);
    const bool admitted = is_trial || breaker->state == CLOSED;
    request->epoch = breaker->epoch;
    fibretry_unlock(&breaker->is_locked);
    return admitted;
}

/* True if this attempt opens it. */
static bool add_to_ring(fibretry_breaker *breaker, bool failed)
{
    uint64_t *word = &breaker->failed[breaker->next / 64];
    const uint64_t bit = UINT64_C(1) << breaker->next % 64;
    if (breaker->count < breaker->window)
        breaker->count++;
    else if (*word & bit)
        breaker->failures--;
    *word = failed ? *word | bit : *word & ~bit;
    breaker->failures += failed;
    if (++breaker->next == breaker->window)
        breaker->next = 0;
    return failed && breaker->count == breaker->window && breaker->failures >= breaker->threshold;
}

void fibretry_breaker_record(const fibretry_request *request, int64_t now_ns)
{
    fibretry_breaker *breaker = request->breaker;
    if (!breaker || breaker->threshold == 0)
        return;
    fibretry_lock(&breaker->is_locked);
    const bool is_trial = breaker->state == TRYING;
    const bool failed = request->outcome != FIBRETRY_SUCCEEDED;
    const bool counts = request->outcome != FIBRETRY_FAILED;
    if (request->epoch == breaker->epoch &&
        (is_trial || (counts && add_to_ring(breaker, failed)))) {
        change(breaker, failed ? OPEN : CLOSED);
        if (counts) /* after a trial that told nothing, the next attempt is a trial at once */
            breaker->opened_ns = now_ns;
    }
    fibretry_unlock(&breaker->is_locked);
}
