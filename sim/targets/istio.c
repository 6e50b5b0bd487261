/*
 * An Istio VirtualService. Istio hands its retries to Envoy, with `backoff` as the base and no cap
 * of its own. From pilot/pkg/networking/core/route/retry/retry.go and ValidateHTTPRetry.
 */
#include "sim/targets/envoy.h"
#include "sim/targets/reading/entry.h"
#include "sim/targets/writing.h"

static const char *adapt(fibretry_policy *policy)
{
    fibretry_policy own = *policy;
    envoy_set_backoff(&own, policy->base_ns);
    if (fibretry_nominal_delay(policy, policy->retries) ==
        fibretry_nominal_delay(&own, policy->retries))
        return NULL;
    *policy = own;
    return "its delays always double, up to 10 times the first";
}

/* Older versions reject `backoff`, and all reject any key beside an `attempts` of 0. */
static void fill(Fields *fields, const Export *export)
{
    field_flag(fields, "OWN_BACKOFF", export->policy.base_ns != ENVOY_BASE_NS);
}

const Target ISTIO = {
    .name = "istio",
    .file_name = "virtual-service.yaml",
    .comment = "#",
    .families = BIT(FIBRETRY_FIXED) | BIT(FIBRETRY_EXPONENTIAL),
    .jitters = BIT(FIBRETRY_JITTER_FULL),
    .only_factor = 2,
    .unit_ns = FIBRETRY_MILLISECOND,
    .adapt = adapt,
    .fill = fill,
};

static void read_duration(Entry *entry, const Node *node, int64_t *ns)
{
    if (entry_duration(entry, node, ns) && *ns < FIBRETRY_MILLISECOND)
        entry_remark(entry, RULE_INVALID, node, "%s is below 1ms; raise or remove it", node->key);
}

/* Istio checks each word before it trims it, so a space after a comma is an error. */
static void read_conditions(Entry *entry, const Node *on)
{
    g_auto(GStrv) words = g_strsplit(node_is_template(on) ? "" : node_text(on), ",", 0);
    for (char **word = words; *word; word++)
        if (!envoy_has_condition(*word) &&
            !g_ascii_string_to_unsigned(*word, 10, 100, 511, NULL, NULL))
            entry_remark(entry, RULE_INVALID, on,
                         "'%.80s' in retryOn is rejected; give conditions such as "
                         "gateway-error,reset,503 without spaces",
                         *word);
}

static void read_route(Reading *reading, const Node *route, const char *name)
{
    enum { MESH_DEFAULT = 2 };
    const Node *retries = node_get(route, "retries");
    if (!retries && !node_get(route, "route"))
        return; /* a redirect calls nothing */
    Entry *entry = entry_begin(reading, retries ? retries : route, "%s", name);
    fibretry_policy *rule = &entry->rule;
    int64_t base_ns = ENVOY_BASE_NS;
    rule->retries = retries ? 0 : MESH_DEFAULT;
    entry->count = node_get(retries, "attempts");
    entry->limit_key = "timeout";
    NODE_EACH (key, route)
        if (g_regex_match_simple("^(?i)(retry|attempts|per_?try)", key->key, 0, 0))
            entry_remark(entry, RULE_IGNORED, key,
                         "'%.80s' is no key of a route; put its settings under retries", key->key);
    entry_keys(
        entry, retries, RULE_IGNORED,
        "attempts perTryTimeout retryOn backoff retryRemoteLocalities retryIgnorePreviousHosts");
    const bool has_count = entry_count(entry, entry->count, 0, &rule->retries);
    read_duration(entry, node_get(route, "timeout"), &rule->max_time_ns);
    read_duration(entry, node_get(retries, "perTryTimeout"), &rule->timeout_ns);
    read_duration(entry, node_get(retries, "backoff"), &base_ns);
    read_conditions(entry, node_get(retries, "retryOn"));
    envoy_set_backoff(rule, base_ns);
    static const char *const needing_attempts[] = {"perTryTimeout", "retryOn",
                                                   "retryRemoteLocalities"};
    for (size_t i = 0; i < COUNT_OF(needing_attempts); i++)
        if (rule->retries == 0 && (has_count || !entry->count) &&
            node_get(retries, needing_attempts[i]))
            entry_remark(entry, RULE_INVALID, retries,
                         "%s is rejected without attempts above 0; write attempts, or remove it",
                         needing_attempts[i]);
    if (!retries)
        entry_remark(entry, RULE_NOTE, NULL,
                     "the mesh's default retries hold, taken to be Istio's own");
    entry_end(entry);
}

static void read_service(Reading *reading, const Node *map)
{
    const Node *spec = object_spec(reading, map, "networking.istio.io", "VirtualService");
    reading_routes(reading, map, node_get(spec, "http"), read_route);
}

const Format ISTIO_FORMAT = {.name = "istio",
                             .marker = "VirtualService",
                             .read = read_service,
                             .durations = {"0|" GO_DURATION, "500ms or 2s", 1}};
