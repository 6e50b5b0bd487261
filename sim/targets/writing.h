/*
 * Settings are written from a template in their own language, which is in templates/. It opens with
 * its cautions and a blank line. `__NAME__` stands for a field's text, or for the
 * target's `no_limit` if the field is unset. Lines between `#if NAME || OTHER`, `#else` and
 * `#endif` depend on whether one of those is set.
 */
#ifndef SIM_TARGETS_WRITING_H
#define SIM_TARGETS_WRITING_H

#include "common/units.h"
#include "sim/targets/descriptor.h"

extern const Target TENACITY, P_RETRY, CENKALTI, CENKALTI_V5, GRPC, CURL, ENVOY, ISTIO,
    RESILIENCE4J, POLLY;

/* The cautions are comments. If the format has none, they go to `remarks`, one a line. */
void write_template(const Target *target, const Export *export, GString *out, GString *remarks);

/* NULL leaves it unset. */
void field_text(Fields *fields, const char *name, const char *text);
void field_number(Fields *fields, const char *name, double value);

/* Sets NAME if it holds, and IS_NAME to "true" or "false". */
void field_flag(Fields *fields, const char *name, bool holds);

/* Sets NAME in seconds and NAME_MS, unless it is FIBRETRY_NEVER. */
void field_time(Fields *fields, const char *name, int64_t ns);

/* In plain decimals, to the nanosecond: 0.25, never 2.5e-01. */
Label in_seconds(int64_t ns);

/* The policy's factor; 1 for a fixed interval. */
double growth_of(const fibretry_policy *policy);

/* How many delays differ, before one repeats or the retries end. */
uint64_t distinct_delays(const fibretry_policy *policy);

#endif
