#include "sim/fleet/retrier.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>

Test(retrier, its_delays_are_the_librarys)
{
    static const char *const specs[] = {
        "fibonacci:cap=5m,jitter=full",    "linear:jitter=equal",
        "exponential:cap=none,jitter=20%", "fixed:base=3ns,jitter=once",
        "fixed:jitter=decorrelated",       "exponential:cap=1m"};
    Random random = random_stream(1, STREAM_JITTER, 0);
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        fibretry_policy policy;
        cr_assert_eq(fibretry_policy_parse(&policy, specs[i], NULL, 0, NULL), FIBRETRY_OK);
        const Retrier retrier = retrier_of(&policy, 1, 0);
        for (uint64_t draw = 0; draw < 2000; draw++) {
            const uint64_t retry = 1 + draw % retrier.steady_retry % 100;
            const uint64_t bits = draw % 7 == 0 ? UINT64_MAX : random_bits(&random);
            cr_assert_eq(retrier_delay(&retrier, retry, FIBRETRY_SECOND, bits),
                         fibretry_actual_delay(&policy, retry, FIBRETRY_SECOND, bits),
                         "%s, retry %lu", specs[i], retry);
        }
    }
}
