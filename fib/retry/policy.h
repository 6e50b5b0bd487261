/* What the parser, the printer and the check agree on. Private to the library. */
#ifndef FIBRETRY_POLICY_H
#define FIBRETRY_POLICY_H

#include "fibretry.h"

/* The cap of a spec that names none. */
int64_t fibretry_default_cap(const fibretry_policy *policy);

/* The word in a spec: "%" for percent jitter, which has none, and NULL past the last kind. */
const char *fibretry_jitter_name(fibretry_jitter jitter);

/* Likewise: "%" for a percent budget. */
const char *fibretry_budget_name(fibretry_budget_rule rule);

/* The burst of a spec that names none. */
double fibretry_default_burst(fibretry_budget_rule rule);

/* Gives the sidekiq preset a delay for each of its retries, and the 25 of its spec at least. */
void fibretry_follow_sidekiq(fibretry_policy *policy);

/* Describes a failure, if `error` is not NULL, and is false. */
bool fibretry_fail(fibretry_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
