/* What the targets' files share. */
#ifndef SIM_TARGETS_WRITING_H
#define SIM_TARGETS_WRITING_H

#include "common/units.h"
#include "sim/targets/descriptor.h"

extern const Target TENACITY, P_RETRY, CENKALTI, GRPC, CURL, ENVOY, RESILIENCE4J, POLLY;

#define CHECKED_BY_RUNNING(version) "Tested by running " version "."
#define CHECKED_BY_READING(version)                                                                \
    "Checked against the source of " version " only, and not by running it."

/* In plain decimals, to the nanosecond: 0.25, never 2.5e-01. */
Label in_seconds(double ns);
Label in_milliseconds(double ns);

/* A factor or a share, with all its digits. */
Label in_digits(double value);

/* The policy's factor; 1 for a fixed interval. */
double growth_of(const fibretry_policy *policy);

/* Jitter as d × centre × (1 ± spread), which is how most clients know it. */
typedef struct {
    double centre, spread;
} Symmetric;

Symmetric symmetric_jitter(const fibretry_policy *policy);

/* Its cap or, without one, its longest nominal delay up to `most_ns`. */
double cap_or_longest_ns(const fibretry_policy *policy, double most_ns);

/* How many delays differ, before one repeats or the retries end. */
uint64_t distinct_delays(const fibretry_policy *policy);

/* Its retries, for a client that must have a number. Remarks on it if they are unlimited. */
uint64_t counted_retries(const fibretry_policy *policy, GString *remarks);

/* A comment that names the policy, after the language's `marker`. */
void write_heading(GString *out, const char *marker, const Export *export);

/* For a client with no timeout of its own: says `where` to set the one that was given. */
void remark_on_timeout(GString *remarks, const Export *export, const char *where);

#endif
