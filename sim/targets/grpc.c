/* gRPC's retryPolicy, from gRFC A6. It counts calls, cuts them to five, and always adds ±20%. */
#include "sim/targets/reading/entry.h"
#include "sim/targets/writing.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_CALLS = 5, JITTER_PERCENT = 20, MOST_TOKENS = 1000, TOKEN_PARTS = 1000 };

static const char *adapt(fibretry_policy *policy)
{
    const double burst = fmin(round(policy->burst), MOST_TOKENS);
    const double ratio = fmax(round(policy->token_ratio * TOKEN_PARTS), 1) / TOKEN_PARTS;
    if (policy->budget != FIBRETRY_BUDGET_GRPC ||
        (burst == policy->burst && ratio == policy->token_ratio))
        return NULL;
    policy->burst = burst;
    policy->token_ratio = ratio;
    return "its budget holds up to 1000 whole tokens, with a ratio of three decimals";
}

static void fill_names(Fields *fields, const Safety *safety)
{
    g_autoptr(GString) out = g_string_new(safety->method_count > 0 ? "" : "{}");
    for (size_t i = 0; i < safety->method_count; i++) {
        const char *name = safety->methods[i];
        const char *slash = strchr(name, '/');
        g_string_append_printf(out, "%s{\"service\": \"%.*s\"", i > 0 ? ",\n             " : "",
                               (int)strcspn(name, "/"), name);
        if (slash)
            g_string_append_printf(out, ", \"method\": \"%s\"", slash + 1);
        g_string_append_c(out, '}');
    }
    field_text(fields, "NAMES", out->str);
}

/*
 * A channel that could not connect has a backoff of its own, and retries fail locally meanwhile.
 * waitForReady holds the call instead, but for ever unless it has a timeout. Without one, the
 * channel must reconnect much more often than the call retries, which no service config can set.
 */
static void fill(Fields *fields, const Export *export)
{
    enum { RECONNECTS_PER_DELAY = 10, LEAST_MS = 100, DEFAULT_MS = 120000 };
    const fibretry_policy *policy = &export->policy;
    const int64_t last_ms = fibretry_nominal_delay(policy, policy->retries) / FIBRETRY_MILLISECOND;
    const int64_t reconnect_ms = CLAMP(last_ms / RECONNECTS_PER_DELAY, LEAST_MS, DEFAULT_MS);
    fill_names(fields, &export->safety);
    field_flag(fields, "FAILS_LOCALLY",
               policy->retries > 0 && policy->max_time_ns == FIBRETRY_NEVER);
    field_number(fields, "RECONNECT_MS", (double)reconnect_ms);
    field_flag(fields, "THROTTLES", policy->budget == FIBRETRY_BUDGET_GRPC);
    field_number(fields, "BURST", policy->burst);
    field_number(fields, "TOKEN_RATIO", policy->token_ratio);
}

const Target GRPC = {
    .name = "grpc",
    .file_name = "service_config.json",
    .hazard = "repeats a call that may have been carried out; name each method that is safe to "
              "repeat with --method SERVICE/METHOD, or add --idempotent if all are",
    .takes_methods = true,
    .families = BIT(FIBRETRY_FIXED) | BIT(FIBRETRY_EXPONENTIAL),
    .jitters = BIT(FIBRETRY_JITTER_PERCENT),
    .only_percent = JITTER_PERCENT,
    .cap_rule = CAP_IS_PASSED,
    .unit_ns = FIBRETRY_MILLISECOND,
    .most_retries = MOST_CALLS - 1,
    .lacks_timeout = true,
    .budget = FIBRETRY_BUDGET_GRPC,
    .adapt = adapt,
    .fill = fill,
};

/* Every number here is required, and must be above 0. */
static const Node *required(Entry *entry, const Node *map, const char *key)
{
    const Node *node = node_get(map, key);
    if (!node)
        entry_remark(entry, RULE_INVALID, map, "%s has no %s; write one", map->key, key);
    else if (g_regex_match_simple("^[0.]+s?$", node->text, 0, 0))
        entry_remark(entry, RULE_INVALID, node, "%s is 0; raise it", key);
    else
        return node;
    return NULL;
}

static void read_codes(Entry *entry, const Node *codes)
{
    enum { LAST_CODE = 16 };
    if (codes && !codes->first && !node_is_template(codes))
        entry_remark(entry, RULE_INVALID, codes, "%s lists nothing; give [\"UNAVAILABLE\"]",
                     codes->key);
    NODE_EACH (code, codes)
        if (!g_ascii_string_to_unsigned(code->text, 10, 0, LAST_CODE, NULL, NULL))
            entry_word(
                entry, code,
                "OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS "
                "PERMISSION_DENIED RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE "
                "UNIMPLEMENTED INTERNAL UNAVAILABLE DATA_LOSS UNAUTHENTICATED");
}

static void read_retries(Entry *entry, const Node *retry)
{
    fibretry_policy *rule = &entry->rule;
    uint64_t calls = 1;
    if (!entry_keys(entry, retry, RULE_IGNORED,
                    "maxAttempts initialBackoff maxBackoff backoffMultiplier retryableStatusCodes "
                    "perAttemptRecvTimeout"))
        return;
    entry->count = required(entry, retry, "maxAttempts");
    if (entry_count(entry, entry->count, 2, &calls) && calls > MOST_CALLS)
        entry_remark(entry, RULE_IGNORED, entry->count,
                     "maxAttempts %" PRIu64
                     " counts as 5, unless the channel raises that limit; write 5",
                     calls);
    rule->retries = MIN(calls, MOST_CALLS) - 1;
    rule->jitter = FIBRETRY_JITTER_PERCENT;
    rule->jitter_percent = JITTER_PERCENT;
    rule->overshoot = true;
    entry_duration(entry, required(entry, retry, "initialBackoff"), &rule->base_ns);
    entry_duration(entry, required(entry, retry, "maxBackoff"), &rule->cap_ns);
    entry_factor(entry, required(entry, retry, "backoffMultiplier"));
    read_codes(entry, required(entry, retry, "retryableStatusCodes"));
}

static void read_throttling(Entry *entry, const Node *throttling)
{
    fibretry_policy *rule = &entry->rule;
    if (!entry_keys(entry, throttling, RULE_IGNORED, "maxTokens tokenRatio"))
        return;
    rule->budget = FIBRETRY_BUDGET_GRPC;
    entry_real(entry, required(entry, throttling, "tokenRatio"), 0, &rule->token_ratio);
    if (entry_real(entry, required(entry, throttling, "maxTokens"), 1, &rule->burst) &&
        rule->burst > MOST_TOKENS)
        entry_remark(entry, RULE_INVALID, throttling, "maxTokens is above 1000; lower it");
}

static void read_method(Entry *entry, const Node *method, const Node *throttling)
{
    const Node *retry = node_get(method, "retryPolicy");
    const Node *hedging = node_get(method, "hedgingPolicy");
    entry->rule.retries = 0;
    entry->limit_key = "timeout";
    entry_keys(entry, method, RULE_IGNORED, "retryPolicy timeout ...");
    entry_duration(entry, node_get(method, "timeout"), &entry->rule.max_time_ns);
    read_retries(entry, retry);
    read_throttling(entry, throttling);
    if (hedging)
        entry_remark(entry, retry ? RULE_INVALID : RULE_UNREAD, hedging, "%s",
                     retry ? "it has both a retryPolicy and a hedgingPolicy; keep one"
                           : "hedged calls overlap, which no spec describes");
    entry_end(entry);
}

static void read_config(Reading *reading, const Node *config)
{
    const Node *methods = reading_items(reading, node_get(config, "methodConfig"));
    if (!methods)
        return;
    const Node *throttling = node_get(config, "retryThrottling");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    NODE_EACH (method, methods) {
        const Node *names = reading_items(reading, node_get(method, "name"));
        const Node *retry = node_get(method, "retryPolicy");
        if (retry && !node_first(names) && !node_is_template(node_get(method, "name"))) {
            Entry *entry = entry_begin(reading, retry, "unnamed");
            entry_remark(entry, RULE_IGNORED, retry,
                         "it applies to no method; list them in \"name\", or write [{}] for all");
            read_method(entry, method, throttling);
        }
        NODE_EACH (name, names) {
            const char *service = node_text(node_get(name, "service"));
            const char *own = node_text(node_get(name, "method"));
            Entry *entry = entry_begin(reading, name, "%s%s%s", *service ? service : "default",
                                       *own ? "/" : "", own);
            if (names->kind != NODE_LIST || (*own && !*service))
                entry_remark(entry, RULE_INVALID, names,
                             "this name is rejected; write [{\"service\": ..., \"method\": ...}]");
            else if (!g_hash_table_add(seen, entry->name))
                entry_remark(entry, RULE_INVALID, name, "%.80s is named twice; keep one",
                             entry->name);
            read_method(entry, method, throttling);
        }
    }
}

const Format GRPC_FORMAT = {
    .name = "grpc", .marker = "methodConfig", .read = read_config, .durations = PROTOBUF_DURATIONS};
