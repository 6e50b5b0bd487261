/* A retryStrategy of Argo Workflows, from processNodeRetries in workflow/controller/operator.go. */
#include "sim/targets/reading/entry.h"

static const Durations DURATIONS = {"\\d+|" GO_DURATION, "30 or 2m", FIBRETRY_SECOND};

/* A template's own setting, or else the one in templateDefaults. */
static const Node *setting(const Node *holder, const Node *defaults, const char *path)
{
    const Node *own = node_get(holder, path);
    return own ? own : node_get(defaults, path);
}

static void read_strategy(Reading *reading, const char *name, const Node *holder,
                          const Node *defaults, bool is_template)
{
    const Node *strategy = node_get(holder, "retryStrategy");
    if (!strategy)
        return;
    Entry *entry = entry_begin(reading, strategy, "%s", name);
    fibretry_policy *rule = &entry->rule;
    const Node *backoff = setting(holder, defaults, "retryStrategy/backoff");
    const Node *duration = setting(holder, defaults, "retryStrategy/backoff/duration");
    uint64_t factor = 1;
    rule->base_ns = 0;
    entry->count = setting(holder, defaults, "retryStrategy/limit");
    entry->cap = setting(holder, defaults, "retryStrategy/backoff/cap");
    entry->limit_key = "maxDuration";
    entry_keys(entry, strategy, RULE_IGNORED, "limit retryPolicy backoff affinity expression");
    if (entry_keys(entry, backoff, RULE_IGNORED, "duration factor cap maxDuration") && !duration)
        entry_remark(entry, RULE_INVALID, backoff,
                     "the first retry fails without a duration; add one");
    entry_word(entry, node_get(strategy, "retryPolicy"),
               "Always OnFailure OnError OnTransientError");
    entry_count(entry, entry->count, 0, &rule->retries);
    entry_count(entry, setting(holder, defaults, "retryStrategy/backoff/factor"), 0, &factor);
    entry_duration(entry, duration, &DURATIONS, &rule->base_ns);
    entry_duration(entry, entry->cap, &DURATIONS, &rule->cap_ns);
    entry_duration(entry, setting(holder, defaults, "retryStrategy/backoff/maxDuration"),
                   &DURATIONS, &rule->max_time_ns);
    const Node *timeout = is_template ? setting(holder, defaults, "activeDeadlineSeconds") : NULL;
    entry_duration(entry, timeout ? timeout : setting(holder, defaults, "timeout"), &DURATIONS,
                   &rule->timeout_ns);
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
    const Node *spec = object_spec(map, "argoproj.io/", "*Workflow*");
    spec = node_get(spec, "workflowSpec") ? node_get(spec, "workflowSpec") : spec;
    const Node *defaults = node_get(spec, "templateDefaults");
    read_strategy(reading, object_name(map), spec, NULL, false);
    read_strategy(reading, "templateDefaults", defaults, NULL, true);
    const Node *templates = reading_items(reading, node_get(spec, "templates"));
    NODE_EACH (holder, templates)
        read_strategy(reading, node_text(node_get(holder, "name")), holder, defaults, true);
}

const Format ARGO_FORMAT = {.name = "argo", .marker = "retryStrategy", .read = read_workflow};
