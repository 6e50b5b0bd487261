/* A policy as the programs hold it: parsed, with its list's storage and the spec as it was typed.
 */
#ifndef COMMON_POLICY_H
#define COMMON_POLICY_H

#include "common/error.h"
#include "common/text.h"
#include "fib/retry/fibretry.h"

typedef struct {
    fibretry_policy rule;
    char *spec;
    int64_t *storage;
    char label[256];  /* for people: "×2 from 1 s, up to 1 min, full jitter" */
    bool is_verbatim; /* the label starts with a preset's name or the user's: keep its case */
} Policy;

bool policy_parse(Policy *policy, const char *spec, Error *error);

/* A copy of a valid rule, with the spec that the library prints for it. */
bool policy_from_rule(Policy *policy, const fibretry_policy *rule, Error *error);

/* Writes its label anew. policy_parse does so with FEW_DIGITS. */
void policy_describe(Policy *policy, int digits);

void policy_free(Policy *policy);

/* Appends the spec that the library prints. */
void policy_spell(Text *out, const fibretry_policy *rule);

/* The grammar, for --help. */
#define POLICY_HELP                                                                                \
    "Policies are NAME[:key=value,...]:\n"                                                         \
    "  fixed, linear    base=1s\n"                                                                 \
    "  exponential      base=1s, factor=2\n"                                                       \
    "  fibonacci        base=1s, start=1\n"                                                        \
    "  list             delays=1s/5s/30s; the last one repeats\n"                                  \
    "  any of them      cap=1m, retries=10, deadline=5m (each may be none),\n"                     \
    "                   jitter=none|full|equal|once|decorrelated|20%, overshoot=no|yes\n"          \
    "  a preset         grpc, kubelet:cap=10m; 'fibsim presets' lists them\n"

#endif
