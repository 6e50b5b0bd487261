#include "common/policy.h"

#include "common/span.h"
#include "common/units.h"

#include <stdlib.h>
#include <string.h>

bool policy_parse(Policy *policy, const char *spec, Error *error)
{
    const Span trimmed = span_trim(span_of(spec));
    const size_t capacity = fibretry_storage_needed(spec);
    *policy = (Policy){.spec = strndup(trimmed.start, trimmed.length),
                       .storage = calloc(capacity + 1, sizeof *policy->storage)};
    bool ok = (policy->spec && policy->storage) || fail_memory(error);
    fibretry_error problem;
    if (ok && fibretry_policy_parse(&policy->rule, spec, policy->storage, capacity, &problem))
        ok = strchr(spec, ':') ? fail_input(error, "policy '%.80s': %s", spec, problem.message)
                               : fail_input(error, "%s", problem.message);
    if (ok)
        policy_describe(policy, FEW_DIGITS);
    else
        policy_free(policy);
    return ok;
}

bool policy_from_rule(Policy *policy, const fibretry_policy *rule, Error *error)
{
    Text spec = {0};
    policy_spell(&spec, rule);
    const bool ok = spec.failed ? fail_memory(error) : policy_parse(policy, spec.bytes, error);
    text_free(&spec);
    return ok;
}

void policy_free(Policy *policy)
{
    free(policy->spec);
    free(policy->storage);
    *policy = (Policy){0};
}

void policy_spell(Text *out, const fibretry_policy *rule)
{
    const size_t size = fibretry_policy_format(rule, NULL, 0) + 1;
    char *spec = malloc(size);
    if (spec) {
        fibretry_policy_format(rule, spec, size);
        text_add(out, spec);
    } else {
        text_fail(out);
    }
    free(spec);
}
