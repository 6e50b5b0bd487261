#include "sim/targets/reading/entry.h"

#include "common/units.h"

#include <math.h>
#include <string.h>

enum { LONGEST_DURATION = 100 }; /* in characters */

const Node *object_spec(Reading *reading, const Node *map, const char *group, const char *kind)
{
    const Node *version = node_get(map, "apiVersion");
    const bool matches = g_pattern_match_simple(kind, node_text(node_get(map, "kind"))) &&
                         (g_str_has_prefix(node_text(version), group) || node_is_template(version));
    return matches ? reading_items(reading, node_get(map, "spec")) : NULL;
}

const char *object_name(const Node *map)
{
    const Node *name = node_get(map, "metadata/name");
    name = name ? name : node_get(map, "metadata/generateName");
    return node_text(name ? name : node_get(map, "kind"));
}

Entry *entry_begin(Reading *reading, const Node *at, const char *name, ...)
{
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){.format = reading->format,
                     .path = g_intern_string(reading->path),
                     .line = MAX(at->line, 1),
                     .remarks = g_array_new(false, false, sizeof(Remark)),
                     .rule = fibretry_policy_of(FIBRETRY_EXPONENTIAL)};
    entry->rule.cap_ns = FIBRETRY_NEVER;
    va_list arguments;
    va_start(arguments, name);
    g_vsnprintf(entry->name, sizeof entry->name, name, arguments);
    va_end(arguments);
    g_ptr_array_add(reading->entries, entry);
    return entry;
}

void entry_free(void *pointer)
{
    g_autofree Entry *entry = pointer;
    g_array_unref(entry->remarks);
    policy_free(&entry->policy);
}

bool entry_has(const Entry *entry, Rule rule)
{
    return entry->rules >> rule & 1;
}

void entry_remark(Entry *entry, Rule rule, const Node *at, const char *format, ...)
{
    if (at && at->line == 0 && (rule == RULE_IGNORED || rule == RULE_NOTE))
        return; /* it is another file's, and said there */
    Remark remark = {rule, at && at->line > 0 ? at->line : entry->line, ""};
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(remark.text, sizeof remark.text, format, arguments);
    va_end(arguments);
    g_array_append_val(entry->remarks, remark);
    entry->rules |= 1U << rule;
}

static bool is_hidden(Entry *entry, const Node *node)
{
    if (!node_is_template(node))
        return false;
    const char *key = *node->key ? node->key : "this item";
    if (g_str_has_prefix(node->text, "${")) /* its text shows any default, as in ${TRIES:50} */
        entry_remark(entry, RULE_UNREAD, node, "the placeholder %.80s hides %.80s; write the value",
                     node->text, key);
    else
        entry_remark(entry, RULE_UNREAD, node, "a template hides %.80s; check the rendered file",
                     key);
    return true;
}

const Node *reading_items(Reading *reading, const Node *node)
{
    if (!node_is_template(node))
        return node;
    is_hidden(entry_begin(reading, node, "%s", ""), node);
    return NULL;
}

void reading_routes(Reading *reading, const Node *object, const Node *routes, RouteReader *read)
{
    unsigned number = 0;
    NODE_EACH (route, reading_items(reading, routes)) {
        const Node *own = node_get(route, "name");
        g_autofree char *name =
            own ? g_strdup_printf("%.120s/%.120s", object_name(object), own->text)
                : g_strdup_printf("%.120s/%u", object_name(object), number + 1);
        read(reading, route, number++ > 0 || route->next ? name : object_name(object));
    }
}

/* Whether there is a value to read. */
static bool is_written(Entry *entry, const Node *node)
{
    if (node && node->replaced_line)
        entry_remark(entry, RULE_IGNORED, node, "%s replaces the value on line %d; keep one",
                     node->key, node->replaced_line);
    return node && !is_hidden(entry, node);
}

static bool refuse(Entry *entry, const Node *node, const char *wanted, const char *detail)
{
    static const char *const kinds[] = {[NODE_LIST] = "[...]", [NODE_MAP] = "{...}"};
    const bool is_skipped = entry->format->skips_bad_values;
    entry_remark(entry, is_skipped ? RULE_IGNORED : RULE_INVALID, node,
                 "%.80s '%.80s' is %s; give %s%s", node->key,
                 node->kind == NODE_TEXT ? node->text : kinds[node->kind],
                 is_skipped ? "not understood, so the default holds" : "rejected", wanted, detail);
    return false;
}

bool entry_count(Entry *entry, const Node *node, uint64_t least, uint64_t *value)
{
    uint64_t count = 0;
    if (!is_written(entry, node))
        return false;
    if (fibretry_read_count(node->text, strlen(node->text), &count) || count < least ||
        count > UINT32_MAX)
        return refuse(entry, node, "a 32-bit whole number from ", show_number((double)least).text);
    *value = count;
    return true;
}

bool entry_real(Entry *entry, const Node *node, double least, double *value)
{
    double real = 0;
    if (!is_written(entry, node))
        return false;
    if (fibretry_read_real(node->text, strlen(node->text), &real) || real < least)
        return refuse(entry, node, "a number from ", show_number(least).text);
    *value = real;
    return true;
}

void entry_factor(Entry *entry, const Node *node)
{
    double *factor = &entry->rule.factor;
    if (!entry_real(entry, node, 0, factor) || *factor >= 1)
        return;
    if (*factor == 0)
        refuse(entry, node, "a number above 0", "");
    else
        entry_remark(entry, RULE_NOTE, node, "its delays shrink; the figures keep the first one");
    *factor = 1;
}

/* The sum of the numbers in a text that some client accepts, each in the unit that follows it. */
static double sum_of_parts(const char *text, double bare_ns)
{
    static const struct {
        const char *prefix;
        double ns;
    } units[] = {{"n", 1},     {"u", 1e3},       {"µ", 1e3},      {"ms", 1e6},
                 {"s", 1e9},   {"mo", 26298e11}, {"M", 26298e11}, {"m", 60e9},
                 {"h", 36e11}, {"d", 864e11},    {"w", 6048e11},  {"y", 315576e11}};
    double sum = 0;
    for (char *end = NULL; *(text += strcspn(text, "0123456789.")); text = MAX(end, text + 1)) {
        const double number = g_ascii_strtod(text, &end);
        size_t u = 0;
        while (u < COUNT_OF(units) && !g_str_has_prefix(end + strspn(end, " \t"), units[u].prefix))
            u++;
        sum += round(number * (u < COUNT_OF(units) ? units[u].ns : bare_ns));
    }
    return sum;
}

bool entry_duration(Entry *entry, const Node *node, int64_t *ns)
{
    const Durations *durations = &entry->format->durations;
    if (!is_written(entry, node))
        return false;
    g_autofree char *whole = g_strdup_printf("^(?:%s)$", durations->pattern);
    if (strlen(node->text) > LONGEST_DURATION || !g_regex_match_simple(whole, node->text, 0, 0))
        return refuse(entry, node, "a duration such as ", durations->example);
    g_autofree char *lower = g_ascii_strdown(node->text, -1);
    const double sum =
        sum_of_parts(strstr(whole, "(?i)") ? lower : node->text, (double)durations->bare_ns);
    *ns = sum < (double)INT64_MAX && strcmp(lower, "infinity") != 0 ? (int64_t)sum : FIBRETRY_NEVER;
    return true;
}

bool entry_word(Entry *entry, const Node *node, const char *words)
{
    g_auto(GStrv) choices = g_strsplit(words, " ", 0);
    if (!is_written(entry, node))
        return false;
    for (char **choice = choices; *choice; choice++)
        if (g_ascii_strcasecmp(*choice, node->text) == 0)
            return true;
    g_autofree char *list = g_strjoinv(", ", choices);
    return refuse(entry, node, "one of ", list);
}

/* The key that was probably meant, or NULL. */
static const char *nearest_key(const char *key, char **known)
{
    for (; *known; known++) {
        g_autofree char *lower = g_ascii_strdown(*known, -1);
        if (keys_are_alike(key, *known) || fibretry_suggest(key, strlen(key), lower, NULL))
            return *known;
    }
    return NULL;
}

bool entry_keys(Entry *entry, const Node *map, Rule rule, const char *keys)
{
    if (!map || is_hidden(entry, map))
        return false;
    const bool allows_others = g_str_has_suffix(keys, " ...");
    g_autofree char *names = g_strndup(keys, strlen(keys) - (allows_others ? strlen(" ...") : 0));
    g_auto(GStrv) known = g_strsplit(names, " ", 0);
    g_autofree char *list = g_strjoinv(", ", known);
    if (map->kind != NODE_MAP)
        return refuse(entry, map, "a map with keys such as ", known[0]);
    NODE_EACH (child, map) {
        bool is_known = false;
        for (char **key = known; *key && !is_known; key++)
            is_known = entry->format->has_relaxed_keys ? keys_are_alike(*key, child->key)
                                                       : strcmp(*key, child->key) == 0;
        const char *meant = is_known ? NULL : nearest_key(child->key, known);
        if (meant || !(is_known || allows_others))
            entry_remark(entry, rule, child, "'%.80s' is no key here%s; %s %s", child->key,
                         rule == RULE_IGNORED ? ", and has no effect" : "",
                         meant ? "write" : "the keys are", meant ? meant : list);
    }
    return true;
}

static void simplify(fibretry_policy *rule)
{
    rule->timeout_ns = rule->timeout_ns ? rule->timeout_ns : FIBRETRY_NEVER;
    rule->max_time_ns = rule->max_time_ns ? rule->max_time_ns : FIBRETRY_NEVER;
    rule->base_ns = MIN(rule->base_ns, rule->cap_ns);
    if (rule->family == FIBRETRY_EXPONENTIAL &&
        (rule->factor == 1 || rule->base_ns == rule->cap_ns || rule->base_ns == 0))
        rule->family = FIBRETRY_FIXED;
    if (rule->family == FIBRETRY_FIXED &&
        (rule->jitter != FIBRETRY_JITTER_PERCENT || rule->overshoot)) {
        rule->cap_ns = FIBRETRY_NEVER;
        rule->overshoot = false;
    }
}

static void check_count_fits(Entry *entry)
{
    fibretry_policy unlimited = entry->rule;
    const double attempts = (double)unlimited.retries + 1;
    if (!entry->count || unlimited.retries == FIBRETRY_UNLIMITED ||
        entry->worst.slow_attempts >= attempts)
        return;
    const double limit = (double)MIN(unlimited.max_time_ns, unlimited.deadline_ns) / NS_PER_SECOND;
    unlimited.max_time_ns = unlimited.deadline_ns = FIBRETRY_NEVER;
    const WorstCase needed = worst_case(&unlimited, 0);
    g_autoptr(GString) words = g_string_new("");
    if (needed.attempt_time > 0)
        g_string_printf(words, " if each takes its %s", show_duration(needed.attempt_time).text);
    g_string_append_printf(words, "; lower %s", entry->count->key);
    if (entry->limit_key && !needed.saturates)
        g_string_append_printf(words, ", or raise %s above %s", entry->limit_key,
                               show_duration(needed.longest).text);
    entry_remark(entry, RULE_CUT_SHORT, entry->count,
                 "only %s of %s attempts start within %s (%s)%s",
                 show_number(entry->worst.slow_attempts).text, show_number(attempts).text,
                 entry->limit_key ? entry->limit_key : "the client's own limit",
                 show_duration(limit).text, words->str);
}

void entry_end(Entry *entry)
{
    fibretry_policy *rule = &entry->rule;
    Error error = {0};
    simplify(rule);
    if (!entry_has(entry, RULE_INVALID) && !entry_has(entry, RULE_UNREAD) &&
        !policy_from_rule(&entry->policy, rule, &error))
        entry_remark(entry, RULE_UNREAD, NULL, "no spec describes it: %s", error.message);
    if (entry_has(entry, RULE_UNREAD)) /* its warnings may rest on defaults that do not hold */
        entry->rules = 1U << RULE_UNREAD;
    if (!entry->policy.spec)
        return;
    entry->policy.has_least_waits = entry->format->has_least_waits;
    worst_case_of_layers(&entry->worst, &entry->policy, 1, 0);
    entry->has_idle_cap =
        entry->cap && rule->cap_ns != FIBRETRY_NEVER && isfinite(entry->worst.calls) &&
        fibretry_nominal_delay(rule, (uint64_t)entry->worst.calls - 1) < rule->cap_ns;
    check_count_fits(entry);
}
