/* A policy as the programs hold it: parsed, with its list's storage and its spec as typed. */
#ifndef SIM_MODEL_POLICY_H
#define SIM_MODEL_POLICY_H

#include "common/cli/policy_help.h"
#include "common/error.h"

#include "fib/retry/fibretry.h"
#include <glib.h>
#include <stdbool.h>

typedef struct {
    fibretry_policy rule;
    char *spec;
    int64_t *storage;
    bool has_least_waits; /* the client may wait longer, as after Gateway API's `backoff` */
    char label[256];      /* for people: "×2 from 1 s, up to 1 min, full jitter" */
} Policy;

bool policy_parse(Policy *policy, const char *spec, Error *error);

/* A copy of a valid rule, with the spec that the library prints for it. */
bool policy_from_rule(Policy *policy, const fibretry_policy *rule, Error *error);

/* Writes its label, as policy_parse does. */
void policy_describe(Policy *policy);

void policy_free(Policy *policy);

/* Whether it has a budget or a breaker. Those act only under traffic, never on a single call. */
static inline bool policy_needs_traffic(const fibretry_policy *rule)
{
    return rule->budget != FIBRETRY_BUDGET_NONE || rule->breaker_percent > 0;
}

/* Appends the spec that the library prints. */
void policy_spell(GString *out, const fibretry_policy *rule);

#endif
