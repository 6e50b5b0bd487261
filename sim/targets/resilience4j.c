/*
 * resilience4j, as Spring Boot configures it. It counts calls, and applies its cap after the
 * jitter. From CommonRetryConfigurationProperties.java, ConfigUtils.java and IntervalFunction.java.
 */
#include "sim/targets/reading/entry.h"
#include "sim/targets/writing.h"

#include <math.h>
#include <string.h>

/* It knows jitter as d × centre × (1 ± spread). */
typedef struct {
    double centre, spread;
} Symmetric;

static Symmetric symmetric_jitter(const fibretry_policy *policy)
{
    if (policy->jitter == FIBRETRY_JITTER_EQUAL)
        return (Symmetric){0.75, 1.0 / 3};
    return (Symmetric){1, policy->jitter == FIBRETRY_JITTER_PERCENT ? policy->jitter_percent / 100
                                                                    : 0};
}

/* It cuts each delay to whole milliseconds before the next, so 10 ms × 1.09 stays 10 ms. */
static bool falls_behind(const fibretry_policy *policy)
{
    static const double MOST_LAG = 0.01;
    enum { MOST_STEPS = 10000 };
    const double cap_ms = (double)policy->cap_ns / FIBRETRY_MILLISECOND;
    double ours = symmetric_jitter(policy).centre * (double)policy->base_ns / FIBRETRY_MILLISECOND;
    double theirs = ours;
    for (uint64_t retry = 2; retry <= MIN(policy->retries, MOST_STEPS) && theirs < cap_ms;
         retry++) {
        ours = fmin(ours * growth_of(policy), cap_ms);
        theirs = floor(theirs * growth_of(policy));
        if (theirs < (1 - MOST_LAG) * ours)
            return true;
    }
    return false;
}

static const char *adapt(fibretry_policy *policy)
{
    const int64_t unit_ns = 4 * FIBRETRY_MILLISECOND;
    const char *change = NULL;
    if (policy->jitter == FIBRETRY_JITTER_PERCENT && policy->jitter_percent == 100) {
        policy->jitter_percent = 99;
        change = "its jitter is below 100%";
    }
    if (policy->jitter == FIBRETRY_JITTER_EQUAL && policy->base_ns % unit_ns != 0) {
        policy->base_ns = MAX(policy->base_ns / unit_ns, 1) * unit_ns;
        change = "equal jitter is centred on 3/4 of the base, which must be whole milliseconds";
    }
    while (falls_behind(policy)) {
        policy->base_ns = MIN(2 * policy->base_ns, policy->cap_ns);
        change = "it cuts each delay to whole milliseconds, so from this base they grow too slowly";
    }
    const int64_t open_ns =
        MAX(policy->breaker_open_ns / FIBRETRY_MILLISECOND, 1) * FIBRETRY_MILLISECOND;
    if (policy->breaker_percent > 0 &&
        (policy->breaker_percent < 1 || open_ns != policy->breaker_open_ns)) {
        policy->breaker_percent = fmax(policy->breaker_percent, 1);
        policy->breaker_open_ns = open_ns;
        change = "its breaker needs 1% or more, and opens for whole milliseconds";
    }
    return change;
}

/* An instance inherits from configs.default, so whatever would change its delays is written. */
static void fill(Fields *fields, const Export *export)
{
    const fibretry_policy *policy = &export->policy;
    const Symmetric jitter = symmetric_jitter(policy);
    const double wait_ns = jitter.centre * (double)policy->base_ns;
    const double longest_ns = (double)fibretry_delay_window(policy, policy->retries).high_ns;
    field_number(fields, "WAIT_MS", round(wait_ns / FIBRETRY_MILLISECOND));
    field_number(fields, "MAX_WAIT_MS", ceil(longest_ns / FIBRETRY_MILLISECOND));
    field_number(fields, "SPREAD", jitter.spread);
}

const Target RESILIENCE4J = {
    .name = "resilience4j",
    .file_name = "application.yml",
    .comment = "#",
    .families = BIT(FIBRETRY_FIXED) | BIT(FIBRETRY_EXPONENTIAL),
    .jitters =
        BIT(FIBRETRY_JITTER_NONE) | BIT(FIBRETRY_JITTER_EQUAL) | BIT(FIBRETRY_JITTER_PERCENT),
    .cap_rule = CAP_CUTS_JITTER,
    .unit_ns = FIBRETRY_MILLISECOND,
    .lacks_max_time = true,
    .has_breaker = true,
    .adapt = adapt,
    .fill = fill,
};

/*
 * An instance is the first of a chain of levels, each of which inherits from the next. The delays
 * are built whole at the first level that has a waitDuration, from the flags that it has or
 * inherits. So a flag at an earlier level does nothing.
 */
enum { MOST_LEVELS = 8, KEY_DEPTH = 5 }; /* resilience4j.retry.instances.NAME.KEY */

typedef struct {
    const Node *levels[MOST_LEVELS + 1]; /* then NULL */
    const Node *missing;                 /* a baseConfig that names no config */
} Chain;

static Chain chain_of(const Node *module, const Node *level)
{
    const Node *configs = node_like(module, "configs");
    const Node *fallback = node_get(configs, "default");
    Chain chain = {0};
    for (size_t i = 0; level && i < MOST_LEVELS; i++) {
        const Node *base = node_like(level, "baseConfig");
        chain.levels[i] = level;
        level = base ? node_get(configs, base->text) : level != fallback ? fallback : NULL;
        chain.missing = level ? NULL : base;
    }
    return chain;
}

static const Node *inherited(const Node *const *levels, const char *key)
{
    while (*levels && !node_like(*levels, key))
        levels++;
    return node_like(*levels, key);
}

static bool is_on(const Node *flag)
{
    return flag && g_regex_match_simple("^(?i)(true|on|yes|1)$", flag->text, 0, 0);
}

static bool is_on_anywhere(const Node *node, const char *flag)
{
    NODE_EACH (child, node)
        if (is_on_anywhere(child, flag))
            return true;
    return keys_are_alike(node->key, flag) && is_on(node);
}

typedef struct {
    Entry *entry;
    const Node *module;
    const Node *const *levels; /* from the instance on */
    const Node *const *waits;  /* from the level that has the waitDuration on */
    Rule unused;               /* only a note, if another file may have what the setting needs */
} Instance;

static bool read_flag(const Instance *instance, const char *key)
{
    const Node *meant = inherited(instance->levels, key);
    const bool acts = is_on(inherited(instance->waits, key));
    if (entry_word(instance->entry, meant, "true false on off yes no 1 0") && is_on(meant) != acts)
        entry_remark(instance->entry, instance->unused, meant,
                     "%s has no effect without a waitDuration beside it; add one", meant->key);
    return acts;
}

/* The value in force for a flag's parameter, if any. Warns if another was meant. */
static const Node *parameter(const Instance *instance, const char *key, const char *flag,
                             bool is_inherited)
{
    const Node *meant = inherited(instance->levels, key);
    const Node *used =
        is_inherited ? inherited(instance->waits, key) : node_like(*instance->waits, key);
    const bool acts = is_on(inherited(instance->waits, flag));
    /* A shared config may hold it for other instances, which do turn the flag on. */
    if (meant && !acts && !is_on(inherited(instance->levels, flag)) &&
        (node_like(instance->levels[0], key) || !is_on_anywhere(instance->module, flag)))
        entry_remark(instance->entry, instance->unused, meant,
                     "%s has no effect without its flag; add %s: true%s", meant->key, flag,
                     meant == inherited(instance->waits, key)
                         ? ""
                         : " and a waitDuration beside it, as an inherited one does not count");
    if (meant && acts && strcmp(meant->text, node_text(used)) != 0)
        entry_remark(instance->entry, instance->unused, meant,
                     "%s has no effect on %.80s; write it beside the waitDuration that holds",
                     meant->key, instance->levels[0]->key);
    return acts ? used : NULL;
}

/* Its code takes a parameter only if those before it are written too. */
static const Node *only_with(const Instance *instance, const Node *node, bool has_other,
                             const char *other)
{
    if (node && !has_other)
        entry_remark(instance->entry, instance->unused, node,
                     "%s has no effect unless %s is written; add it", node->key, other);
    return has_other ? node : NULL;
}

static void read_delays(const Instance *instance)
{
    static const char GROW[] = "enableExponentialBackoff";
    static const char RANDOM[] = "enableRandomizedWait";
    static const char FACTOR[] = "exponentialBackoffMultiplier";
    static const char SPREAD[] = "randomizedWaitFactor";
    Entry *entry = instance->entry;
    fibretry_policy *rule = &entry->rule;
    const bool grows = read_flag(instance, GROW);
    const bool is_random = read_flag(instance, RANDOM);
    const Node *wait = node_like(*instance->waits, "waitDuration");
    const Node *factor = parameter(instance, FACTOR, GROW, true);
    const Node *spread =
        only_with(instance, parameter(instance, SPREAD, RANDOM, false), factor || !grows, FACTOR);
    const Node *cap =
        only_with(instance, parameter(instance, "exponentialMaxWaitDuration", GROW, true),
                  factor && (spread || !is_random), factor ? SPREAD : FACTOR);
    double share = is_random ? 0.5 : 0;
    rule->base_ns = 500 * FIBRETRY_MILLISECOND;
    rule->factor = grows ? 1.5 : 1;
    if (entry_duration(entry, wait, &rule->base_ns) && (grows || is_random) &&
        rule->base_ns < FIBRETRY_MILLISECOND)
        entry_remark(entry, RULE_INVALID, wait, "with a flag on, %s must be 1ms or more; raise it",
                     wait->key);
    entry_factor(entry, factor);
    entry_duration(entry, cap, &rule->cap_ns);
    if (entry_real(entry, spread, 0, &share) && share >= 1)
        entry_remark(entry, RULE_INVALID, spread, "%s must be below 1; 0.5 means ±50%%",
                     spread->key);
    rule->jitter = share > 0 ? FIBRETRY_JITTER_PERCENT : FIBRETRY_JITTER_NONE;
    rule->jitter_percent = 100 * share;
    const int64_t base_ms = rule->base_ns / FIBRETRY_MILLISECOND;
    if (rule->factor > 1 && base_ms > 0 && falls_behind(rule) &&
        (double)base_ms * rule->factor < (double)base_ms + 1) {
        entry_remark(
            entry, RULE_IGNORED, factor,
            "delays are cut to whole milliseconds, so this one never grows; raise waitDuration");
        rule->factor = 1;
    }
}

/* Of the same name in another module. A template there need not hide the retries. */
static const Node *companion(const Node *root, const char *module_name, const char *name,
                             const char *key)
{
    const Node *module = node_like(root, module_name);
    const Chain chain = chain_of(module, node_get(node_like(module, "instances"), name));
    const Node *node = *key ? inherited(chain.levels, key) : chain.levels[0];
    return node_is_template(node) ? NULL : node;
}

static void read_companions(Entry *entry, const Node *root, const char *name)
{
    static const char BREAKER[] = "circuitbreaker";
    fibretry_policy *rule = &entry->rule;
    entry_duration(entry, companion(root, "timelimiter", name, "timeoutDuration"),
                   &rule->timeout_ns);
    uint64_t window = rule->breaker_window;
    entry_count(entry, companion(root, BREAKER, name, "slidingWindowSize"), 1, &window);
    if (!companion(root, BREAKER, name, "") || window > FIBRETRY_LONGEST_WINDOW ||
        keys_are_alike(node_text(companion(root, BREAKER, name, "slidingWindowType")),
                       "TIME_BASED"))
        return; /* no spec describes that breaker, and no worst case depends on it */
    rule->breaker_window = window;
    rule->breaker_percent = 50;
    rule->breaker_open_ns = 60 * FIBRETRY_SECOND;
    entry_real(entry, companion(root, BREAKER, name, "failureRateThreshold"), 0,
               &rule->breaker_percent);
    entry_duration(entry, companion(root, BREAKER, name, "waitDurationInOpenState"),
                   &rule->breaker_open_ns);
}

static void check_keys(Reading *reading, Entry *entry, const Node *level)
{
    Node *plain = node_new(reading->tree, NODE_MAP, level->line);
    NODE_EACH (child, level) {
        if (keys_are_alike(child->key, "maxRetryAttempts"))
            entry_remark(entry, RULE_IGNORED, child,
                         "%.80s has had no effect since resilience4j 2.0; write maxAttempts",
                         child->key);
        else
            node_add(reading->tree, plain, child->key, child);
    }
    entry_keys(entry, node_is_template(level) ? level : plain, RULE_IGNORED,
               "maxAttempts waitDuration enableExponentialBackoff exponentialBackoffMultiplier "
               "exponentialMaxWaitDuration enableRandomizedWait randomizedWaitFactor baseConfig "
               "retryExceptions ignoreExceptions retryExceptionPredicate resultPredicate "
               "intervalBiFunction failAfterMaxAttempts consumeResultBeforeRetryAttempt "
               "eventConsumerBufferSize");
}

static void read_instance(Reading *reading, const Node *root, const Node *own, bool is_profile)
{
    const Node *module = node_like(root, "retry");
    const Chain chain = chain_of(module, own);
    Entry *entry = entry_begin(reading, own, "%s", own->key);
    Instance instance = {entry, module, chain.levels, chain.levels,
                         is_profile ? RULE_NOTE : RULE_IGNORED};
    while (*instance.waits && !node_like(*instance.waits, "waitDuration"))
        instance.waits++;
    for (const Node *const *level = chain.levels; *level; level++)
        check_keys(reading, entry, *level);
    if (chain.missing)
        entry_remark(entry,
                     is_profile || node_is_template(chain.missing) ? RULE_UNREAD : RULE_INVALID,
                     chain.missing, "this file has no config '%.80s'; add it under retry.configs",
                     chain.missing->text);
    if (inherited(chain.levels, "intervalBiFunction"))
        entry_remark(entry, RULE_UNREAD, NULL, "its delays come from a class, intervalBiFunction");
    uint64_t calls = 3;
    entry_count(entry, inherited(chain.levels, "maxAttempts"), 1, &calls);
    entry->rule.retries = calls - 1;
    read_delays(&instance);
    read_companions(entry, root, own->key);
    entry_end(entry);
}

/* Takes the first part of "a.b", "a[0]" or "[a.b].c" from the key. */
static char *take_part(const char **key)
{
    const bool has_brackets = **key == '[';
    const char *start = *key + has_brackets;
    const char *end = start + strcspn(start, has_brackets ? "]" : ".[");
    *key = end + strspn(end, "].");
    return g_strndup(start, (size_t)(end - start));
}

/* A copy in which "a.b: 1" and "a: {c: 2}" are "a: {b: 1, c: 2}", down to so many levels. */
static const Node *nested_keys(Tree *tree, const Node *map, int levels)
{
    if (!map || map->kind != NODE_MAP || levels == 0)
        return map;
    Node *groups = node_new(tree, NODE_MAP, map->line);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    NODE_EACH (child, map) {
        const char *rest = child->key;
        char *name = tree_keep(tree, take_part(&rest));
        if (!*rest && child->kind != NODE_MAP) {
            node_add(tree, groups, name, child);
            continue;
        }
        Node *group = g_hash_table_lookup(by_name, name);
        if (!group) {
            group = node_add(tree, groups, name, node_new(tree, NODE_MAP, child->line));
            g_hash_table_insert(by_name, name, group);
        }
        if (*rest)
            node_add(tree, group, rest, child);
        NODE_EACH (inner, *rest ? NULL : child)
            node_add(tree, group, inner->key, inner);
    }
    Node *nested = node_new(tree, NODE_MAP, map->line);
    NODE_EACH (group, groups)
        node_add(tree, nested, group->key, nested_keys(tree, group, levels - 1));
    node_drop_replaced(nested);
    return nested;
}

static const Node *root_of(Reading *reading, const Node *map)
{
    NODE_EACH (child, map)
        if (g_str_has_prefix(child->key, "resilience4j"))
            return node_get(nested_keys(reading->tree, map, KEY_DEPTH), "resilience4j");
    return NULL;
}

/* What a profile adds to: its file's first document, and then application.yml. */
static const Node *with_bases(Reading *reading, const Node *map, const Node *root, bool is_profile)
{
    static const char *const files[] = {"application.properties", "application.yml",
                                        "application.yaml"};
    if (map == reading->document && map != reading->documents->first)
        root = node_overlay(reading->tree, root, root_of(reading, reading->documents->first));
    for (size_t i = 0; is_profile && i < COUNT_OF(files); i++)
        root =
            node_overlay(reading->tree, root, root_of(reading, reading_beside(reading, files[i])));
    return root;
}

static bool may_change(const Node *root, const char *instance)
{
    NODE_EACH (module, root)
        NODE_EACH (group, module)
            if (keys_are_alike(group->key, "configs") || node_get(group, instance))
                return true;
    return false;
}

static void read_application(Reading *reading, const Node *map)
{
    const Node *written = root_of(reading, map);
    if (!written)
        return;
    g_autofree char *file = g_path_get_basename(reading->path);
    const bool is_profile = g_str_has_prefix(file, "application-");
    const Node *root = with_bases(reading, map, written, is_profile);
    const Node *module = node_like(root, "retry");
    Entry *strays = entry_begin(reading, written, "%s", "");
    entry_keys(strays, node_like(written, "retry"), RULE_IGNORED,
               "instances configs backends retryAspectOrder tags metrics endpoints enabled");
    if (strays->remarks->len == 0)
        g_ptr_array_remove_index(reading->entries, reading->entries->len - 1);
    /* Without instances, a config is what the program's retries get. */
    const bool has_instances = node_like(module, "instances") || node_like(module, "backends");
    const guint before = reading->entries->len;
    NODE_EACH (group, module)
        if (g_regex_match_simple(has_instances ? "^(?i)(instances|backends)$" : "^(?i)configs$",
                                 group->key, 0, 0))
            NODE_EACH (own, reading_items(reading, group))
                if (root == written || may_change(written, own->key))
                    read_instance(reading, root, own, is_profile);
    if (is_profile && root == written && reading->entries->len > before)
        entry_remark(reading->entries->pdata[before], RULE_NOTE, written,
                     "this profile is read alone, as no application.yml beside it has retries");
}

const Format RESILIENCE4J_FORMAT = {
    .name = "resilience4j",
    .marker = "resilience4j",
    .read = read_application,
    .durations = {"(?i)\\+?\\d+(ns|us|ms|s|m|h|d)?|P(\\d+D)?(T[\\d.HMS]+)?", "500ms or 2s",
                  FIBRETRY_MILLISECOND},
    .has_relaxed_keys = true};
