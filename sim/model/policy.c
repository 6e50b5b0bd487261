#include "sim/model/policy.h"

#include <string.h>

bool policy_parse(Policy *policy, const char *spec, Error *error)
{
    const size_t capacity = fibretry_storage_needed(spec);
    *policy =
        (Policy){.spec = g_strstrip(g_strdup(spec)), .storage = g_new0(int64_t, capacity + 1)};
    fibretry_error problem;
    if (fibretry_policy_parse(&policy->rule, spec, policy->storage, capacity, &problem)) {
        policy_free(policy);
        return strchr(spec, ':') ? fail_input(error, "policy '%.80s': %s", spec, problem.message)
                                 : fail_input(error, "%s", problem.message);
    }
    policy_describe(policy);
    return true;
}

bool policy_from_rule(Policy *policy, const fibretry_policy *rule, Error *error)
{
    g_autoptr(GString) spec = g_string_new("");
    policy_spell(spec, rule);
    return policy_parse(policy, spec->str, error);
}

void policy_free(Policy *policy)
{
    g_free(policy->spec);
    g_free(policy->storage);
    *policy = (Policy){0};
}

void policy_spell(GString *out, const fibretry_policy *rule)
{
    const size_t size = fibretry_policy_format(rule, NULL, 0) + 1;
    g_autofree char *spec = g_malloc(size);
    fibretry_policy_format(rule, spec, size);
    g_string_append(out, spec);
}
