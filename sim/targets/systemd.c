/*
 * A systemd service, from src/core/service.c and src/basic/ratelimit.c. The start limit counts
 * starts within a window, so a service that fails slowly enough is restarted for ever.
 */
#include "sim/targets/reading/entry.h"

#include "common/units.h"

#include <math.h>
#include <string.h>

static const char WHEN[] = "no always on-success on-failure on-abnormal on-abort on-watchdog";
static const char KNOWN_KEYS[] =
    "^(Unit.StartLimitIntervalSec|(Unit|Service).StartLimit(Interval|Burst|Action)|"
    "Service.Restart(Sec|Steps|MaxDelaySec|Mode|KillSignal|(Prevent|Force)ExitStatus)?)$";

/* The last setting whose key matches, as that is the one that holds. */
static const Node *last_of(const Node *unit, const char *pattern)
{
    const Node *last = NULL;
    NODE_EACH (setting, unit)
        if (g_pattern_match_simple(pattern, setting->key) &&
            g_regex_match_simple(KNOWN_KEYS, setting->key, 0, 0))
            last = setting;
    return last;
}

static void read_delays(Entry *entry, const Node *unit)
{
    fibretry_policy *rule = &entry->rule;
    const Node *steps = last_of(unit, "Service.RestartSteps");
    const Node *cap = last_of(unit, "Service.RestartMaxDelaySec");
    uint64_t count = 0;
    rule->base_ns = 100 * FIBRETRY_MILLISECOND;
    entry_duration(entry, last_of(unit, "Service.RestartSec"), &rule->base_ns);
    entry_duration(entry, cap, &rule->cap_ns);
    entry_count(entry, steps, 0, &count);
    const bool has_cap = rule->cap_ns != FIBRETRY_NEVER;
    const bool grows = count > 0 && has_cap && rule->base_ns > 0 && rule->base_ns <= rule->cap_ns;
    rule->factor = grows ? pow((double)rule->cap_ns / (double)rule->base_ns, 1 / (double)count) : 1;
    if (!grows && (count > 0 || has_cap))
        entry_remark(
            entry, RULE_IGNORED, cap ? cap : steps,
            "the delay never grows; give RestartSteps, and 0 < RestartSec < RestartMaxDelaySec");
}

static void read_start_limit(Entry *entry, const Node *unit)
{
    const Node *count = last_of(unit, "*.StartLimitBurst");
    const Node *window = last_of(unit, "*.StartLimitInterval*");
    fibretry_policy limited = entry->rule;
    int64_t window_ns = 10 * FIBRETRY_SECOND;
    limited.base_ns = MIN(limited.base_ns, limited.cap_ns);
    limited.retries = 5;
    entry_count(entry, count, 0, &limited.retries);
    entry_duration(entry, window, &window_ns);
    const double seconds = (double)window_ns / NS_PER_SECOND;
    const double starts = (double)limited.retries;
    const double waits = worst_case(&limited, 0).longest;
    if (starts == 0 || (seconds == 0 && !count))
        return; /* the two ways to lift the limit */
    if (window_ns == FIBRETRY_NEVER)
        entry->rule.retries = limited.retries - 1;
    else if (waits < seconds)
        entry_remark(entry, RULE_NOTE, count,
                     "the start limit (%s in %s) trips only if runs fail within %s",
                     show_number(starts).text, show_duration(seconds).text,
                     show_duration((seconds - waits) / starts).text);
    else if (count || window)
        entry_remark(entry, RULE_IGNORED, count ? count : window,
                     "the start limit (%s in %s) can never trip; raise StartLimitIntervalSec above "
                     "%s, or remove the limit",
                     show_number(starts).text, show_duration(seconds).text,
                     show_duration(waits).text);
}

static void read_unit(Reading *reading, const Node *unit)
{
    const Node *restart = last_of(unit, "Service.Restart");
    const Node *delay = last_of(unit, "Service.RestartSec");
    const Node *at = restart ? restart : delay ? delay : node_get(unit, "Unit.Restart");
    if (!at)
        return;
    g_autofree char *file = g_path_get_basename(reading->path);
    const char *ending = strstr(file + 1, ".service");
    Entry *entry = entry_begin(reading, at, "%.*s", ending ? (int)(ending - file) : -1, file);
    if (g_str_has_suffix(file, ".conf"))
        entry_remark(entry, RULE_UNREAD, NULL,
                     "a drop-in is only part of a unit; try 'systemctl cat UNIT | fibsim check -'");
    NODE_EACH (setting, unit)
        if (g_regex_match_simple("^[^X]\\w*\\.(?i)(Restart|StartLimit)", setting->key, 0, 0) &&
            !g_regex_match_simple(KNOWN_KEYS, setting->key, 0, 0))
            entry_remark(entry, RULE_IGNORED, setting,
                         "%.80s is unknown, and has no effect; check its spelling, and "
                         "put StartLimit keys in [Unit] and Restart keys in [Service]",
                         setting->key);
    const char *when = entry_word(entry, restart, WHEN) ? node_text(restart) : "no";
    const bool restarts = strcmp(when, "no") != 0 || last_of(unit, "*.RestartForceExitStatus");
    read_delays(entry, unit);
    if (restarts)
        read_start_limit(entry, unit);
    else
        entry->rule.retries = 0;
    if (delay && !restarts)
        entry_remark(entry, RULE_IGNORED, delay, "RestartSec is unused; set Restart, or remove it");
    if (strcmp(node_text(node_get(unit, "Service.Type")), "oneshot") == 0 &&
        strcmp(when, "always") == 0)
        entry_remark(entry, RULE_INVALID, restart, "Type=oneshot refuses always; give on-failure");
    entry_end(entry);
}

const Format SYSTEMD_FORMAT = {
    .name = "systemd",
    .marker = "\\[Service\\]",
    .read = read_unit,
    .durations = {"infinity|(\\d*+\\.?\\d*+(?<=\\d) "
                  "*([uµm]?s(ec)?|seconds?|m(in(utes?)?)?|h(r|ours?)?|d(ays?)?|"
                  "w(eeks?)?|M|months?|y(ears?)?)? *)+",
                  "500ms or 5s, with no comment after it", FIBRETRY_SECOND},
    .skips_bad_values = true};
