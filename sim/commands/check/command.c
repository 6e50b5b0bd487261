#include "sim/commands/commands.h"

#include "common/cli/terminal.h"
#include "common/report/console.h"
#include "common/report/quote.h"
#include "sim/commands/check/gates.h"
#include "sim/targets/reading/files.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const RULE_NAMES[RULE_NOTE] = {"invalid", "ignored", "cut-short", "over-limit"};

/* As compilers print them, and only once if entries share a setting. Counts the warnings. */
static size_t add_remarks(GString *out, const Entry *entry, GHashTable *said)
{
    size_t warnings = 0;
    for (guint i = 0; i < entry->remarks->len; i++) {
        const Remark *remark = &g_array_index(entry->remarks, Remark, i);
        const bool warns = remark->rule < RULE_NOTE;
        if (!entry_has(entry, remark->rule) ||
            !g_hash_table_add(said,
                              g_strdup_printf("%s:%d:%s", entry->path, remark->line, remark->text)))
            continue;
        g_autofree char *line = g_strdup_printf("%s:%d: %s: %s%s%s", entry->path, remark->line,
                                                warns ? "warning" : "note", entry->name,
                                                *entry->name ? ": " : "", remark->text);
        quote_plain(out, line);
        if (warns)
            g_string_append_printf(out, " [%s]", RULE_NAMES[remark->rule]);
        g_string_append_c(out, '\n');
        warnings += warns;
    }
    return warnings;
}

static void add_csv_row(Table *table, const Entry *entry)
{
    const char *spec = entry->policy.spec;
    g_autoptr(GString) rules = g_string_new("");
    for (Rule rule = 0; rule < RULE_NOTE; rule++)
        if (entry_has(entry, rule))
            g_string_append_printf(rules, "%s%s", rules->len ? " " : "", RULE_NAMES[rule]);
    table_text(table, entry->path);
    table_integer(table, (uint64_t)entry->line);
    table_text(table, entry->format->name);
    table_text(table, entry->name);
    table_text(table, spec ? spec : "");
    table_number(table, spec ? entry->worst.calls : (double)NAN);
    table_number(table, spec ? entry->worst.longest : (double)NAN);
    table_text(table, rules->str);
}

static void add_row(Table *table, const Entry *entry)
{
    const WorstCase *worst = &entry->worst;
    const char *spec = entry->policy.spec;
    const bool is_endless = isinf(worst->longest);
    g_autoptr(GString) notes = g_string_new("");
    if (!spec)
        g_string_append(notes, entry_has(entry, RULE_INVALID) ? ", invalid" : ", not read");
    else if (worst->calls > 1)
        g_string_printf(notes, "%s%s%s%s", is_endless && isinf(worst->calls) ? ", no end" : "",
                        entry->rule.jitter == FIBRETRY_JITTER_NONE ? ", no jitter" : "",
                        worst->is_waits_alone && !is_endless ? ", no timeout" : "",
                        entry->has_idle_cap ? ", cap never reached" : "");
    table_format(table, "%s:%d", entry->path, entry->line);
    table_text(table, entry->name);
    table_text(table, spec ? show_calls(worst->calls).text : "");
    table_format(table, "%s%s", spec ? show_longest(worst).text : "",
                 worst->is_waits_alone && !is_endless ? " of waits" : "");
    table_text(table, notes->str + MIN(notes->len, strlen(", ")));
    table_text(table, spec ? spec : "");
}

/* Returns how many warnings it printed. */
static size_t print_entries(const GPtrArray *entries, bool csv)
{
    g_auto(Table) table =
        table_make(csv ? "file,line,client,name,policy,max_calls,max_time_s,warnings"
                       : "Where,Name,>Most calls,>Longest call,Notes,Spec");
    g_autoptr(GString) remarks = g_string_new("");
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t warnings = 0;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        warnings += add_remarks(remarks, entry, said);
        if (*entry->name)
            (csv ? add_csv_row : add_row)(&table, entry);
    }
    if (csv) {
        fputs(remarks->str, stderr);
        console_csv(&table);
        return warnings;
    }
    console_text(g_string_append(remarks, remarks->len > 0 && table_rows(&table) > 1 ? "\n" : ""));
    if (table_rows(&table) > 1)
        console_table(&table);
    return warnings;
}

/* Reads every path, so that one bad file hides nothing in the others. `error` keeps the last. */
static void read_paths(GPtrArray *entries, char *const *paths, Error *error)
{
    for (char *const *path = paths; *path; path++) {
        const guint before = entries->len;
        Error problem = {0};
        if (settings_read(entries, *path, &problem) && entries->len == before) {
            error_set(&problem, ERROR_INPUT,
                      "'%s' has no retry settings in a format that --help lists", *path);
            if (paths[1] || g_file_test(*path, G_FILE_TEST_IS_DIR)) {
                terminal_note("%s", problem.message);
                continue;
            }
        }
        if (problem.kind && error->kind)
            terminal_note("%s", error->message);
        if (problem.kind)
            *error = problem;
    }
}

bool command_check(int argc, char **argv, Error *error)
{
    bool csv = false;
    Gates gates = {0};
    CommandLine line = {
        .usage = "fibsim check [OPTION]... PATH...",
        .summary = "Reads the retry settings in files and folders, gives the worst case of each,\n"
                   "and warns of mistakes. It exits 1 after any warning.",
        .details = "It reads " FORMAT_NAMES ". A PATH of - is standard input.\n"
                   "FILE#NAME, from its table, works wherever a policy does.\n\n"
                   "Examples:\n"
                   "  fibsim check .\n"
                   "  helm template chart | fibsim check --max-calls 4 --max-time 30s -",
        .options = {{"csv", NULL, "print CSV; warnings go to stderr", option_flag, &csv, 0, 0}},
        .option_count = 1,
        .most_operands = SIZE_MAX,
    };
    gates_add_options(&line, &gates);
    if (!options_parse(&line, argc, argv, error))
        return false;
    if (line.operand_count == 0)
        return fail_input(error, "no file or folder given; try 'fibsim check .'");
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_free);
    read_paths(entries, line.operands, error);
    if (error->kind && entries->len == 0)
        return false;
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        Error excess = {0};
        if (entry->policy.spec && !gates_pass(&gates, &entry->worst, &excess))
            entry_remark(entry, RULE_OVER_LIMIT, NULL, "%s", excess.message);
        else if (entry->policy.spec && gates.max_time > 0 && entry->worst.is_waits_alone)
            entry_remark(entry, RULE_NOTE, NULL,
                         "with no timeout, --max-time holds only for its waits; set a timeout");
        else if (entry_has(entry, RULE_UNREAD) && (gates.max_calls > 0 || gates.max_time > 0))
            entry_remark(entry, RULE_UNREAD, NULL, "it was not read, so no limit was checked");
    }
    const size_t warnings = print_entries(entries, csv);
    return !error->kind && (warnings == 0 ||
                            fail_system(error, "%zu warning%s", warnings, warnings > 1 ? "s" : ""));
}
