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

static void write_names(GString *out, const Safety *safety)
{
    g_string_append(out, safety->method_count > 0 ? "" : "{}");
    for (size_t i = 0; i < safety->method_count; i++) {
        const char *name = safety->methods[i];
        const char *slash = strchr(name, '/');
        g_string_append_printf(out, "%s{\"service\": \"%.*s\"", i > 0 ? ",\n             " : "",
                               (int)strcspn(name, "/"), name);
        if (slash)
            g_string_append_printf(out, ", \"method\": \"%s\"", slash + 1);
        g_string_append_c(out, '}');
    }
}

/*
 * A channel that could not connect has a backoff of its own, and retries fail locally meanwhile.
 * waitForReady holds the call instead, but for ever unless it has a timeout.
 */
static void write_settings(const Export *export, GString *out, GString *cautions)
{
    const fibretry_policy *policy = &export->policy;
    const bool has_max_time = policy->max_time_ns != FIBRETRY_NEVER;
    g_string_append(out, "{\n  \"methodConfig\": [{\n    \"name\": [");
    write_names(out, &export->safety);
    g_string_append_c(out, ']');
    if (has_max_time)
        g_string_append_printf(out, ",\n    \"timeout\": \"%ss\"",
                               in_seconds(policy->max_time_ns).text);
    if (policy->retries > 0)
        g_string_append_printf(
            out,
            "%s,\n    \"retryPolicy\": {\n      \"maxAttempts\": %" PRIu64 ",\n"
            "      \"initialBackoff\": \"%ss\",\n      \"maxBackoff\": \"%ss\",\n"
            "      \"backoffMultiplier\": %s,\n"
            "      \"retryableStatusCodes\": [\"UNAVAILABLE\"]\n    }",
            has_max_time ? ",\n    \"waitForReady\": true" : "", policy->retries + 1,
            in_seconds(policy->base_ns).text, in_seconds(cap_or_longest_ns(policy)).text,
            in_digits(growth_of(policy)).text);
    g_string_append(out, "\n  }]");
    if (policy->budget == FIBRETRY_BUDGET_GRPC)
        g_string_append_printf(out,
                               ",\n  \"retryThrottling\": {\"maxTokens\": %g, \"tokenRatio\": %s}",
                               policy->burst, in_digits(policy->token_ratio).text);
    g_string_append(out, "\n}\n");
    if (!has_max_time && policy->retries > 0)
        g_string_append(cautions, "Add max-time= to the policy, and a call will wait that long for "
                                  "a server that refuses connections. Without it, retries fail "
                                  "locally until the channel next connects, 1 s to 2 min later.\n");
    g_string_append(cautions, "Older versions of the C core leave the first delay unjittered.\n");
}

const Target GRPC = {
    .name = "grpc",
    .file_name = "service_config.json",
    .checked = CHECKED_BY_RUNNING("grpcio 1.51"),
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
    .write = write_settings,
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
    entry_duration(entry, required(entry, retry, "initialBackoff"), &PROTOBUF_DURATIONS,
                   &rule->base_ns);
    entry_duration(entry, required(entry, retry, "maxBackoff"), &PROTOBUF_DURATIONS, &rule->cap_ns);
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
    entry_duration(entry, node_get(method, "timeout"), &PROTOBUF_DURATIONS,
                   &entry->rule.max_time_ns);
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

const Format GRPC_FORMAT = {.name = "grpc", .marker = "methodConfig", .read = read_config};
