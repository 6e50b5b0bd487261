/* A rule of a Gateway API HTTPRoute, from gateway-api's apis/v1/httproute_types.go. */
#include "sim/targets/reading/entry.h"

#include "common/units.h"

#include <math.h>

static const Durations DURATIONS = {"(\\d{1,5}(h|m|s|ms)){1,4}", "500ms or 1m30s", 0};

static void read_rule(Entry *entry, const Node *retry, const Node *timeouts)
{
    fibretry_policy *rule = &entry->rule;
    rule->family = FIBRETRY_FIXED;
    rule->base_ns = rule->max_time_ns = rule->timeout_ns = 0;
    entry->count = node_get(retry, "attempts");
    entry->limit_key = "timeouts.request";
    if (entry_keys(entry, retry, RULE_IGNORED, "attempts backoff codes") && !entry->count)
        entry_remark(entry, RULE_NOTE, retry, "the gateway chooses the count; write attempts");
    entry_count(entry, entry->count, 1, &rule->retries);
    entry_duration(entry, node_get(retry, "backoff"), &DURATIONS, &rule->base_ns);
    entry_keys(entry, timeouts, RULE_IGNORED, "request backendRequest");
    entry_duration(entry, node_get(timeouts, "request"), &DURATIONS, &rule->max_time_ns);
    entry_duration(entry, node_get(timeouts, "backendRequest"), &DURATIONS, &rule->timeout_ns);
    if (rule->max_time_ns > 0 && rule->timeout_ns > rule->max_time_ns)
        entry_remark(entry, RULE_INVALID, timeouts, "backendRequest is above request; shorten it");
    entry_end(entry);
    /* `backoff` is only the least wait, so nothing but the overall limit bounds a call. */
    entry->worst.longest =
        rule->max_time_ns == FIBRETRY_NEVER ? HUGE_VAL : (double)rule->max_time_ns / NS_PER_SECOND;
}

static void read_route(Reading *reading, const Node *map)
{
    const Node *spec = object_spec(map, "gateway.networking.", "HTTPRoute");
    const Node *rules = reading_items(reading, node_get(spec, "rules"));
    unsigned number = 0;
    NODE_EACH (rule, rules) {
        g_autofree char *position = g_strdup_printf("%u", ++number);
        const char *name = node_get(rule, "name") ? node_text(node_get(rule, "name")) : position;
        const bool is_alone = !rules->first->next;
        const Node *retry = node_get(rule, "retry");
        if (retry)
            read_rule(entry_begin(reading, retry, "%s%s%s", object_name(map), is_alone ? "" : "/",
                                  is_alone ? "" : name),
                      retry, node_get(rule, "timeouts"));
    }
}

const Format GATEWAY_FORMAT = {
    .name = "gateway-api", .marker = "kind\\W?:\\W*HTTPRoute", .read = read_route};
