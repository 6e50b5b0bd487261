/*
 * A route of Envoy's. Its delays double, with full jitter, and the route's timeout covers every
 * retry. From route_components.proto and source/common/router/retry_state_impl.cc.
 */
#include "sim/targets/envoy.h"

#include "sim/targets/reading/entry.h"
#include "sim/targets/writing.h"

#include <string.h>

void envoy_set_backoff(fibretry_policy *policy, int64_t base_ns)
{
    enum { CAP_IN_BASES = 10 };
    policy->family = FIBRETRY_EXPONENTIAL;
    policy->factor = 2;
    policy->jitter = FIBRETRY_JITTER_FULL;
    policy->base_ns = base_ns;
    policy->cap_ns = base_ns < INT64_MAX / CAP_IN_BASES ? CAP_IN_BASES * base_ns : FIBRETRY_NEVER;
}

bool envoy_has_condition(const char *word)
{
    g_auto(GStrv) conditions = g_strsplit(
        "5xx gateway-error reset reset-before-request connect-failure retriable-4xx refused-stream "
        "retriable-status-codes retriable-headers envoy-ratelimited http3-post-connect-failure "
        "cancelled deadline-exceeded internal resource-exhausted unavailable",
        " ", 0);
    return g_strv_contains((const char *const *)conditions, word);
}

const Target ENVOY = {
    .name = "envoy",
    .file_name = "envoy-route.yaml",
    .comment = "#",
    .families = BIT(FIBRETRY_FIXED) | BIT(FIBRETRY_EXPONENTIAL),
    .jitters = BIT(FIBRETRY_JITTER_FULL),
    .only_factor = 2,
    .unit_ns = FIBRETRY_MILLISECOND,
};

/* Envoy also takes a duration as its message: {seconds: 1, nanos: 500000000}. */
static bool read_duration(Entry *entry, const Node *node, int64_t *ns)
{
    uint64_t seconds = 0;
    uint64_t nanos = 0;
    if (!node_get(node, "seconds") && !node_get(node, "nanos"))
        return entry_duration(entry, node, ns);
    entry_count(entry, node_get(node, "seconds"), 0, &seconds);
    entry_count(entry, node_get(node, "nanos"), 0, &nanos);
    *ns = (int64_t)seconds * FIBRETRY_SECOND + (int64_t)nanos;
    return true;
}

static void read_backoff(Entry *entry, const Node *backoff)
{
    const Node *base = node_like(backoff, "base_interval");
    int64_t base_ns = ENVOY_BASE_NS;
    if (entry_keys(entry, backoff, RULE_INVALID, "base_interval max_interval") &&
        (!base || (read_duration(entry, base, &base_ns) && base_ns == 0)))
        entry_remark(entry, RULE_INVALID, backoff, "it needs a base_interval above 0; write one");
    envoy_set_backoff(&entry->rule, MAX(base_ns, FIBRETRY_MILLISECOND));
    entry->cap = node_like(backoff, "max_interval");
    if (read_duration(entry, entry->cap, &entry->rule.cap_ns) && entry->rule.cap_ns < base_ns)
        entry_remark(entry, RULE_INVALID, entry->cap,
                     "max_interval is below base_interval; raise it");
}

static void read_conditions(Entry *entry, const Node *retry)
{
    const Node *on = node_like(retry, "retry_on");
    const Node *codes = node_like(retry, "retriable_status_codes");
    if (node_is_template(on))
        return;
    g_auto(GStrv) words = g_strsplit(node_text(on), ",", 0);
    bool has_any = false;
    for (char **word = words; *word; word++) {
        if (envoy_has_condition(g_strstrip(*word)))
            has_any = true;
        else if (**word)
            entry_remark(entry, RULE_IGNORED, on,
                         "Envoy skips '%.80s' in retry_on; give a condition such as 5xx, or "
                         "retriable-status-codes with a list of them",
                         *word);
    }
    if (node_first(codes) && !strstr(node_text(on), "retriable-status-codes"))
        entry_remark(entry, RULE_IGNORED, codes,
                     "%s has no effect; add retriable-status-codes to retry_on", codes->key);
    if (!on && entry->count && entry->rule.retries > 0)
        entry_remark(entry, RULE_IGNORED, entry->count,
                     "%s has no effect unless a request has x-envoy-retry-on; add retry_on",
                     entry->count->key);
    if (!has_any)
        entry->rule.retries = 0;
}

static void read_route(Entry *entry, const Node *action, const Node *retry)
{
    fibretry_policy *rule = &entry->rule;
    rule->retries = 1;
    rule->max_time_ns = 15 * FIBRETRY_SECOND;
    entry->count = node_like(retry, "num_retries");
    entry->limit_key = "the route's timeout";
    entry_keys(entry, retry, RULE_INVALID,
               "retry_on num_retries per_try_timeout per_try_idle_timeout retry_back_off "
               "retry_priority retry_host_predicate retry_options_predicates "
               "host_selection_retry_max_attempts retriable_status_codes retriable_headers "
               "retriable_request_headers rate_limited_retry_back_off");
    entry_count(entry, entry->count, 0, &rule->retries);
    read_duration(entry, node_like(action, "timeout"), &rule->max_time_ns);
    read_duration(entry, node_like(retry, "per_try_timeout"), &rule->timeout_ns);
    read_backoff(entry, node_like(retry, "retry_back_off"));
    read_conditions(entry, retry);
    entry_end(entry);
}

/* A route's own retry_policy replaces its virtual host's whole. */
static void read_host(Reading *reading, const Node *host)
{
    const Node *shared = node_like(host, "retry_policy");
    if (node_like(shared, "retry_on") && !node_get(host, "routes") && host == reading->document)
        read_route(entry_begin(reading, shared, "route"), host, shared); /* as we export it */
    unsigned number = 0;
    NODE_EACH (route, node_get(host, "routes")) {
        const Node *action = node_get(route, "route");
        const Node *own = node_like(action, "retry_policy");
        const Node *retry = own ? own : shared;
        g_autofree char *position = g_strdup_printf("%u", ++number);
        if (!retry || !action || !node_get(route, "match"))
            continue;
        const char *name = position;
        static const char *const names[] = {"match/prefix", "match/path", "name"};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            name = node_get(route, names[i]) ? node_text(node_get(route, names[i])) : name;
        read_route(entry_begin(reading, own ? own : action, "%s/%s",
                               node_text(node_get(host, "name")), name + (name[0] == '/')),
                   action, retry);
    }
}

const Format ENVOY_FORMAT = {.name = "envoy",
                             .marker = "retry_policy|retryPolicy",
                             .read = read_host,
                             .durations = PROTOBUF_DURATIONS,
                             .has_relaxed_keys = true};
