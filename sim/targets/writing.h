/* What the targets' files share. */
#ifndef SIM_TARGETS_WRITING_H
#define SIM_TARGETS_WRITING_H

#include "common/units.h"
#include "sim/targets/descriptor.h"

extern const Target TENACITY, P_RETRY, CENKALTI, CENKALTI_V5, GRPC, CURL, ENVOY, ISTIO,
    RESILIENCE4J, POLLY;

#define CHECKED_BY_RUNNING(version) "Tested by running " version "."
#define CHECKED_BY_READING(version)                                                                \
    "Checked against the source of " version " only, and not by running it."

/* A wrapper may repeat anything, because the user chooses the function that it goes on. */
#define WRAPPER_CAUTION                                                                            \
    "It retries connection errors, timeouts and the statuses 429 and 502 to 504, and adds a "      \
    "server's Retry-After to the delay. Such a call may have been carried out, so use it only on " \
    "one that is safe to repeat.\n"

/* In plain decimals, to the nanosecond: 0.25, never 2.5e-01. */
Label in_seconds(int64_t ns);
Label in_milliseconds(int64_t ns);

/* A factor or a share, with all its digits. */
Label in_digits(double value);

/* The policy's factor; 1 for a fixed interval. */
double growth_of(const fibretry_policy *policy);

/* Jitter as d × centre × (1 ± spread), which is how most clients know it. */
typedef struct {
    double centre, spread;
} Symmetric;

Symmetric symmetric_jitter(const fibretry_policy *policy);

/* Its cap or, without one, its longest nominal delay. */
int64_t cap_or_longest_ns(const fibretry_policy *policy);

/* How many delays differ, before one repeats or the retries end. */
uint64_t distinct_delays(const fibretry_policy *policy);

/* Its retries, for a client that must have a number. Cautions if they are unlimited. */
uint64_t counted_retries(const fibretry_policy *policy, GString *cautions);

/* A limit in seconds, or the language's word for `none`. */
Label limit_in_seconds(int64_t ns, const char *none);

/* A line of `before`, the limit in seconds and `after`; or nothing if there is no limit. */
void write_limit(GString *out, const char *before, int64_t ns, const char *after);

/* How a language spells the arithmetic of a delay. */
typedef struct {
    const char *indent, *end;       /* around a statement */
    const char *declare, *assign;   /* around a new variable's name */
    const char *min, *pow, *random; /* two functions, and a number from 0 to 1 */
    const char *list, *list_end;    /* around a list of numbers, up to where its index goes */
} Language;

/* A function's body, which returns the seconds to wait before the retry numbered `retry`. */
void write_delay(GString *out, const Language *language, const fibretry_policy *policy);

#endif
