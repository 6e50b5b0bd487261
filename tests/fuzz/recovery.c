/* A recovery spec is refused, or gives a distribution that can be spelled, measured and sampled. */
#include "tests/fuzz/fuzz.h"

#include "sim/model/recovery.h"

#include <gsl/gsl_errno.h>
#include <math.h>

static void check_spelling(const Recovery *recovery)
{
    g_autoptr(GString) spec = g_string_new("");
    Recovery again;
    Error error = {0};
    recovery_spell(spec, recovery);
    REQUIRE(recovery_parse(&again, spec->str, &error));
}

static void check_distribution(const Recovery *recovery)
{
    const double median = recovery_quantile(recovery, 0.5);
    REQUIRE(median >= 0 && median <= recovery_quantile(recovery, 0.99));
    REQUIRE(fabs(recovery_probability(recovery, 0, INFINITY) - 1) < 1e-9);
    REQUIRE(recovery_partial_mean(recovery, 0, INFINITY) > 0);

    Random random = random_stream(1, STREAM_RECOVERY, 0);
    double times_ns[8];
    recovery_sample_ns(recovery, &random, times_ns, COUNT_OF(times_ns));
    for (size_t i = 0; i < COUNT_OF(times_ns); i++)
        REQUIRE(times_ns[i] > 0 && isfinite(times_ns[i]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    gsl_set_error_handler_off();
    char *spec = string_of(data, size);
    Recovery recovery;
    Error error = {0};
    if (recovery_parse(&recovery, spec, &error)) {
        check_spelling(&recovery);
        check_distribution(&recovery);
    } else {
        require_refusal(&error);
    }
    free(spec);
    return 0;
}
