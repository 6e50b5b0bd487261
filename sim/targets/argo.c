/* A retryStrategy of Argo Workflows, from processNodeRetries in workflow/controller/operator.go. */
#include "sim/targets/reading/entry.h"

static void read_strategy(Reading *reading, const char *name, const Node *holder, bool is_template)
{
    const Node *strategy = node_get(holder, "retryStrategy");
    if (!strategy)
        return;
    Entry *entry = entry_begin(reading, strategy, "%s", name);
    fibretry_policy *rule = &entry->rule;
    const Node *backoff = node_get(strategy, "backoff");
    const Node *duration = node_get(backoff, "duration");
    uint64_t factor = 1;
    rule->base_ns = 0;
    entry->count = node_get(strategy, "limit");
    entry->cap = node_get(backoff, "cap");
    entry->limit_key = "maxDuration";
    entry_keys(entry, strategy, RULE_IGNORED, "limit retryPolicy backoff affinity expression");
    if (entry_keys(entry, backoff, RULE_IGNORED, "duration factor cap maxDuration") && !duration)
        entry_remark(entry, RULE_INVALID, backoff,
                     "the first retry fails without a duration; add one");
    entry_word(entry, node_get(strategy, "retryPolicy"),
               "Always OnFailure OnError OnTransientError");
    entry_count(entry, entry->count, 0, &rule->retries);
    entry_count(entry, node_get(backoff, "factor"), 0, &factor);
    entry_duration(entry, duration, &rule->base_ns);
    entry_duration(entry, entry->cap, &rule->cap_ns);
    entry_duration(entry, node_get(backoff, "maxDuration"), &rule->max_time_ns);
    const Node *timeout = is_template ? node_get(holder, "activeDeadlineSeconds") : NULL;
    entry_duration(entry, timeout ? timeout : node_get(holder, "timeout"), &rule->timeout_ns);
    rule->factor = (double)MAX(factor, 1);
    if (duration && !entry->count) {
        entry_remark(entry, RULE_IGNORED, backoff,
                     "without a limit Argo skips the waits; add limit");
        rule->base_ns = 0;
    }
    entry_end(entry);
}

static void read_workflow(Reading *reading, const Node *map)
{
    const Node *spec = object_spec(reading, map, "argoproj.io/", "*Workflow*");
    spec = node_get(spec, "workflowSpec") ? node_get(spec, "workflowSpec") : spec;
    const Node *defaults = node_get(spec, "templateDefaults");
    read_strategy(reading, object_name(map), spec, false);
    read_strategy(reading, "templateDefaults", defaults, true);
    NODE_EACH (own, reading_items(reading, node_get(spec, "templates")))
        if (node_get(own, "retryStrategy"))
            read_strategy(reading, node_text(node_get(own, "name")),
                          node_overlay(reading->tree, own, defaults), true);
}

const Format ARGO_FORMAT = {.name = "argo",
                            .marker = "retryStrategy",
                            .read = read_workflow,
                            .durations = {"\\d+|" GO_DURATION, "30 or 2m", FIBRETRY_SECOND}};
