/* What the parser, the printer and the check agree on. Private to the library. */
#ifndef FIBRETRY_POLICY_H
#define FIBRETRY_POLICY_H

#include "fibretry.h"

/* The keys of a spec, in the order that they are written. */
enum { FIBRETRY_KEY_COUNT = 17 };

typedef struct {
    const char *name;
    enum {
        DURATION,
        TIME_LIMIT,
        REAL,
        COUNT,
        RETRIES,
        YES_OR_NO,
        DELAYS,
        JITTER,
        BUDGET,
        BREAKER
    } kind;
    size_t offset;         /* of its field in a policy */
    unsigned uses;         /* a bit for each family, budget or breaker that it has an effect on */
    const char *companion; /* what would give it one, in words; NULL if the family decides */
} fibretry_key;

extern const fibretry_key fibretry_keys[FIBRETRY_KEY_COUNT];

bool fibretry_key_applies(const fibretry_key *key, const fibretry_policy *policy);

/* The cap of a spec that names none. */
int64_t fibretry_default_cap(const fibretry_policy *policy);

/* The word in a spec: "%" for the kind that is written as a share, and NULL past the last. */
const char *fibretry_jitter_name(fibretry_jitter jitter);
const char *fibretry_budget_name(fibretry_budget_rule rule);

/* The burst of a spec that names none. */
double fibretry_default_burst(fibretry_budget_rule rule);

/* Gives the sidekiq preset a delay for each of its retries, and the 25 of its spec at least. */
void fibretry_follow_sidekiq(fibretry_policy *policy);

/* Describes a failure, if `error` is not NULL, and is false. */
bool fibretry_fail(fibretry_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
