/* A rule of a Gateway API HTTPRoute, from gateway-api's apis/v1/httproute_types.go. */
#include "sim/targets/reading/entry.h"

static void read_rule(Reading *reading, const Node *route, const char *name)
{
    const Node *retry = node_get(route, "retry");
    const Node *timeouts = node_get(route, "timeouts");
    if (!retry)
        return;
    Entry *entry = entry_begin(reading, retry, "%s", name);
    fibretry_policy *rule = &entry->rule;
    rule->family = FIBRETRY_FIXED;
    rule->base_ns = rule->max_time_ns = rule->timeout_ns = 0;
    entry->count = node_get(retry, "attempts");
    entry->limit_key = "timeouts.request";
    if (entry_keys(entry, retry, RULE_IGNORED, "attempts backoff codes") && !entry->count)
        entry_remark(entry, RULE_NOTE, retry, "the gateway chooses the count; write attempts");
    entry_count(entry, entry->count, 1, &rule->retries);
    entry_duration(entry, node_get(retry, "backoff"), &rule->base_ns);
    entry_keys(entry, timeouts, RULE_IGNORED, "request backendRequest");
    entry_duration(entry, node_get(timeouts, "request"), &rule->max_time_ns);
    entry_duration(entry, node_get(timeouts, "backendRequest"), &rule->timeout_ns);
    if (rule->max_time_ns > 0 && rule->timeout_ns > rule->max_time_ns)
        entry_remark(entry, RULE_INVALID, timeouts, "backendRequest is above request; shorten it");
    entry_end(entry);
}

static void read_route(Reading *reading, const Node *map)
{
    const Node *spec = object_spec(reading, map, "gateway.networking.", "HTTPRoute");
    reading_routes(reading, map, node_get(spec, "rules"), read_rule);
}

const Format GATEWAY_FORMAT = {.name = "gateway-api",
                               .marker = "kind\\W?:\\W*HTTPRoute",
                               .read = read_route,
                               .durations = {"(\\d{1,5}(h|m|s|ms)){1,4}", "500ms or 1m30s", 0},
                               .has_least_waits = true};
