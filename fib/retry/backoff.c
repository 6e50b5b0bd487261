#include "jitter.h"

fibretry_status fibretry_backoff_init(fibretry_backoff *backoff, const fibretry_policy *policy,
                                      uint64_t seed)
{
    if (fibretry_policy_check(policy, NULL) != FIBRETRY_OK)
        return FIBRETRY_INVALID;
    *backoff = (fibretry_backoff){.policy = *policy,
                                  .random = {fibretry_mix(seed, 0), fibretry_mix(seed, 1)}};
    fibretry_backoff_reset(backoff);
    return FIBRETRY_OK;
}

void fibretry_backoff_reset(fibretry_backoff *backoff)
{
    backoff->retry = 0;
    backoff->nominal_ns = -1;
    backoff->previous_ns = 0;
    backoff->coarse_power = 1;
}

static void grow(fibretry_backoff *backoff)
{
    const fibretry_policy *policy = &backoff->policy;
    if (backoff->nominal_ns == policy->cap_ns && policy->family != FIBRETRY_LIST)
        return;
    if (policy->family == FIBRETRY_EXPONENTIAL && backoff->retry % FIBRETRY_COARSE_STEP == 0)
        backoff->coarse_power = fibretry_coarse_power(policy, backoff->retry);
    backoff->nominal_ns =
        fibretry_capped(policy, fibretry_grow(policy, backoff->retry, backoff->coarse_power));
}

fibretry_decision fibretry_backoff_next(fibretry_backoff *backoff, int64_t elapsed_ns,
                                        int64_t *delay_ns)
{
    grow(backoff);
    backoff->retry += backoff->retry < UINT64_MAX - 1;
    const uint64_t bits = fibretry_random_next(&backoff->random[0], &backoff->random[1]);
    *delay_ns = fibretry_jittered(&backoff->policy, backoff->retry, backoff->nominal_ns,
                                  backoff->previous_ns, bits);
    backoff->previous_ns = *delay_ns;
    return fibretry_decide(&backoff->policy, backoff->retry, elapsed_ns, *delay_ns);
}
