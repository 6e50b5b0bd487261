/* A state of AWS Step Functions, from "Handling errors" in its developer guide. */
#include "sim/targets/reading/entry.h"

#include <string.h>

enum { MOST_LISTED = 50 }; /* delays of one retrier among several */

static fibretry_policy read_retrier(Entry *entry, const Node *retrier)
{
    fibretry_policy rule = entry->rule;
    rule.retries = 3;
    const Node *errors = node_get(retrier, "ErrorEquals");
    if (entry_keys(entry, retrier, RULE_INVALID,
                   "ErrorEquals MaxAttempts IntervalSeconds BackoffRate MaxDelaySeconds "
                   "JitterStrategy Comment") &&
        !errors)
        entry_remark(entry, RULE_INVALID, retrier, "the retrier names no error; add ErrorEquals");
    NODE_EACH (name, errors)
        if (strcmp(name->text, "States.ALL") == 0 && (node_first(errors)->next || retrier->next))
            entry_remark(entry, RULE_INVALID, name,
                         "States.ALL is rejected here; put it alone, in the last retrier");
    entry_count(entry, node_get(retrier, "MaxAttempts"), 0, &rule.retries);
    entry_duration(entry, node_get(retrier, "IntervalSeconds"), &rule.base_ns);
    entry_real(entry, node_get(retrier, "BackoffRate"), 1, &rule.factor);
    entry->cap = node_get(retrier, "MaxDelaySeconds");
    entry_duration(entry, entry->cap, &rule.cap_ns);
    rule.base_ns = MIN(rule.base_ns, rule.cap_ns);
    const Node *jitter = node_get(retrier, "JitterStrategy");
    if (entry_word(entry, jitter, "NONE FULL") && strcmp(jitter->text, "FULL") == 0)
        rule.jitter = FIBRETRY_JITTER_FULL;
    return rule;
}

/* Each retrier keeps its own count, so at worst a state runs them all: their delays in one list. */
static void read_retriers(Entry *entry, const Node *retriers, GArray *delays)
{
    fibretry_policy all = fibretry_policy_of(FIBRETRY_LIST);
    fibretry_policy last = entry->rule;
    int64_t unlisted_ns = 0; /* the longest delay left out, which then ends the list and repeats */
    last.retries = all.retries = 0;
    all.jitter = FIBRETRY_JITTER_FULL;
    NODE_EACH (retrier, retriers) {
        const fibretry_policy rule = read_retrier(entry, retrier);
        for (uint64_t retry = 1; retry <= MIN(rule.retries, MOST_LISTED); retry++)
            g_array_append_vals(delays, &(int64_t){fibretry_nominal_delay(&rule, retry)}, 1);
        if (rule.retries > MOST_LISTED)
            unlisted_ns = MAX(unlisted_ns, fibretry_nominal_delay(&rule, rule.retries));
        if (rule.retries > 0 && rule.jitter == FIBRETRY_JITTER_NONE)
            all.jitter = FIBRETRY_JITTER_NONE;
        all.retries += rule.retries;
        last = rule.retries > 0 ? rule : last;
    }
    if (unlisted_ns > 0)
        g_array_append_val(delays, unlisted_ns);
    if (all.retries > last.retries) {
        all.delays_ns = &g_array_index(delays, int64_t, 0);
        all.delay_count = delays->len;
        all.base_ns = all.delays_ns[0];
    }
    entry->rule = all.retries > last.retries ? all : last;
}

static void read_states(Reading *reading, const Node *machine)
{
    NODE_EACH (state, node_get(machine, "StartAt") ? node_get(machine, "States") : NULL) {
        const Node *retriers = reading_items(reading, node_get(state, "Retry"));
        if (!retriers)
            continue;
        Entry *entry = entry_begin(reading, retriers, "%s", state->key);
        g_autoptr(GArray) delays = g_array_new(false, false, sizeof(int64_t));
        if (retriers->kind == NODE_LIST)
            read_retriers(entry, retriers, delays);
        else
            entry_remark(entry, RULE_INVALID, retriers, "Retry is no list; put it in [ ]");
        entry_duration(entry, node_get(state, "TimeoutSeconds"), &entry->rule.timeout_ns);
        entry_end(entry);
    }
}

const Format STEP_FUNCTIONS_FORMAT = {
    .name = "step-functions",
    .marker = "StartAt",
    .read = read_states,
    .durations = {"[1-9]\\d{0,7}(\\.0*)?", "30, in whole seconds from 1", FIBRETRY_SECOND}};
