/* A Dapr Resiliency, from dapr's pkg/resiliency/resiliency.go and dapr/kit's retry/retry.go. */
#include "sim/targets/reading/entry.h"

enum { FEWEST_BUILT_IN_RETRIES = 3 };

static void read_policy(Entry *entry, const Node *policy)
{
    fibretry_policy *rule = &entry->rule;
    const Node *kind = node_get(policy, "policy");
    entry_keys(entry, policy, RULE_IGNORED, "policy duration maxInterval maxRetries matching");
    const bool grows = entry_word(entry, kind, "constant exponential") &&
                       keys_are_alike(kind->text, "exponential");
    fibretry_policy_parse(rule, grows ? "cenkalti" : "fixed:base=5s", NULL, 0, NULL);
    entry->cap = grows ? node_get(policy, "maxInterval") : NULL;
    entry_duration(entry, entry->cap, &rule->cap_ns);
    entry_duration(entry, grows ? NULL : node_get(policy, "duration"), &rule->base_ns);
    const Node *unused = node_get(policy, grows ? "duration" : "maxInterval");
    if (unused)
        entry_remark(entry, RULE_IGNORED, unused,
                     "%s has no effect %s; remove it, or set policy: %s", unused->key,
                     grows ? "on exponential waits, which start at 500 ms" : "on constant waits",
                     grows ? "constant" : "exponential");
    entry->count = node_get(policy, "maxRetries");
    if (*node_text(entry->count) != '-')
        entry_count(entry, entry->count, 0, &rule->retries);
    if (g_str_has_prefix(policy->key, "DaprBuiltIn") &&
        (rule->retries < FEWEST_BUILT_IN_RETRIES || rule->retries == FIBRETRY_UNLIMITED)) {
        rule->retries = FEWEST_BUILT_IN_RETRIES;
        entry_remark(entry, entry->count ? RULE_IGNORED : RULE_NOTE, entry->count,
                     "Dapr makes 3 retries here; set maxRetries to 3 or more");
    }
    rule->timeout_ns = 0; /* until a target binds it */
}

/* Gives each policy the longest timeout of the targets that use it. */
static void bind_targets(Reading *reading, GHashTable *entries, const Node *timeouts,
                         const Node *target)
{
    const Node *retry = node_get(target, "retry");
    Entry *entry = g_hash_table_lookup(entries, node_text(retry));
    int64_t timeout_ns = FIBRETRY_NEVER;
    if (entry) {
        entry_duration(entry, node_get(timeouts, node_text(node_get(target, "timeout"))),
                       &timeout_ns);
        entry->rule.timeout_ns = MAX(entry->rule.timeout_ns, timeout_ns);
    } else if (*node_text(retry) && !g_str_has_prefix(retry->text, "DaprBuiltIn")) {
        entry = entry_begin(reading, retry, "%s", target->key);
        entry->rule.retries = 0;
        entry_remark(entry, RULE_IGNORED, NULL,
                     "no policy here is named '%.80s'; add it under policies.retries", retry->text);
    }
    NODE_EACH (inner, target)
        bind_targets(reading, entries, timeouts, inner);
}

static void read_resiliency(Reading *reading, const Node *map)
{
    const Node *spec = object_spec(reading, map, "dapr.io/", "Resiliency");
    const Node *policies = reading_items(reading, node_get(spec, "policies/retries"));
    if (!policies)
        return;
    g_autoptr(GHashTable) entries = g_hash_table_new(g_str_hash, g_str_equal);
    const guint first = reading->entries->len;
    NODE_EACH (policy, policies) {
        Entry *entry = entry_begin(reading, policy, "%s", policy->key);
        read_policy(entry, policy);
        g_hash_table_insert(entries, entry->name, entry);
    }
    bind_targets(reading, entries, node_get(spec, "policies/timeouts"), node_get(spec, "targets"));
    for (guint i = first; i < reading->entries->len; i++) {
        Entry *entry = reading->entries->pdata[i];
        if (entry->rule.timeout_ns == 0 &&
            !g_regex_match_simple("^(Default\\w*RetryPolicy$|DaprBuiltIn)", entry->name,
                                  G_REGEX_RAW, 0))
            entry_remark(entry, RULE_IGNORED, NULL,
                         "no target uses it; name it under targets, or remove it");
        entry_end(entry);
    }
}

const Format DAPR_FORMAT = {
    .name = "dapr",
    .marker = "Resiliency",
    .read = read_resiliency,
    .durations = {"\\d+|" GO_DURATION, "500ms or 2s", FIBRETRY_MILLISECOND}};
