#include "sim/commands/history/options.h"

#include "common/cli/terminal.h"

static bool option_unit(const Option *option, const char *value, Error *error)
{
    Cursor cursor = {value};
    const Word word = cursor_word(&cursor);
    const double unit = !*cursor.at ? unit_of_word(&word) : 0;
    *(double *)option->target = unit;
    return unit > 0 || fail_input(error, "unknown --unit '%.80s'; choose s, ms, m, h or d", value);
}

static bool option_date_order(const Option *option, const char *value, Error *error)
{
    static const char *const names[] = {"dmy", "mdy", "ymd"};
    static const Convention orders[] = {DAY_FIRST, MONTH_FIRST, YEAR_FIRST};
    size_t index = 0;
    const bool ok = choose_name("--date-order", value, names, COUNT_OF(names), &index, error);
    *(Convention *)option->target = orders[ok ? index : 0];
    return ok;
}

static bool option_decimal(const Option *option, const char *value, Error *error)
{
    size_t index = 0;
    const bool ok =
        choose_name("--decimal", value, (const char *[]){"point", "comma"}, 2, &index, error);
    *(Convention *)option->target = index == 0 ? DECIMAL_POINT : DECIMAL_COMMA;
    return ok;
}

/* For --where and --up. */
static bool option_repeated(const Option *option, const char *value, Error *error)
{
    HistoryOptions *options = option->target;
    const bool is_up = strcmp(option->name, "up") == 0;
    size_t *count = is_up ? &options->up_count : &options->filter_count;
    if (*count == MOST_FILTERS)
        return fail_input(error, "too many --%s; the limit is %d", option->name, MOST_FILTERS);
    (is_up ? options->ups : options->filters)[(*count)++] = cell_of_option(value);
    return true;
}

static bool option_resolution(const Option *option, const char *value, Error *error)
{
    HistoryOptions *options = option->target;
    Option duration = *option;
    duration.target = &options->resolution;
    options->has_resolution = true;
    return option_duration(&duration, value, error);
}

void history_options_add(CommandLine *line, HistoryOptions *options)
{
    const Option overrides[] = {
        {"duration-column", "NAME", "a history's column of durations, or A+B", option_text,
         &options->duration_column, 0, 0},
        {"unit", "UNIT", "of its bare numbers: s, ms, m, h or d", option_unit, &options->unit, 0,
         0},
        {"start-column", "NAME", "or the column where outages start", option_text,
         &options->start_column, 0, 0},
        {"end-column", "NAME", "and the one where they end", option_text, &options->end_column, 0,
         0},
        {"time-column", "NAME", "or a probe log's column of times", option_text,
         &options->time_column, 0, 0},
        {"status-column", "NAME", "and its column of states", option_text, &options->status_column,
         0, 0},
        {"target-column", "NAME", "and that of its targets, A+B or none", option_text,
         &options->target_column, 0, 0},
        {"up", "VALUE", "a good probe's state; repeat it", option_repeated, options, 0, 0},
        {"date-order", "ORDER", "dmy, mdy or ymd, for 01/02/25", option_date_order,
         &options->date_order, 0, 0},
        {"decimal", "MARK", "point or comma, for 1,200", option_decimal, &options->decimal, 0, 0},
        {"where", "TEST", "keep rows with COLUMN=VALUE or !=; repeat it", option_repeated, options,
         0, 0},
        {"records", "KEY", "the array of records in a JSON history", option_text, &options->records,
         0, 0},
        {"pattern", "REGEX", "read lines; named groups become columns", option_text,
         &options->pattern, 0, 0},
        {"time-zone", "NAME", "of times that name none", option_text, &options->time_zone, 0, 0},
        {"encoding", "NAME", "of a history that is not UTF-8", option_text, &options->encoding, 0,
         0},
        {"resolution", "D", "how coarsely durations were recorded", option_resolution, options, 0,
         0},
    };
    options_add(line, overrides, COUNT_OF(overrides));
}

bool history_options_check(const HistoryOptions *options, Error *error)
{
    const int ways = history_options_name_probes(options) + (options->duration_column != NULL) +
                     (options->start_column || options->end_column);
    return ways <= 1 ||
           fail_input(error, "the options are for more than one of durations, starts and ends, and "
                             "probes; keep one way of reading the history");
}

void history_note(const char *path, const History *history)
{
    const char *name = history_name(path);
    terminal_note("%s: read %zu outage%s as %s", name, history->count,
                  history->count == 1 ? "" : "s", history->method->str);
    g_auto(GStrv) remarks = remarks_make(history);
    for (char **remark = remarks; *remark; remark++)
        terminal_note("%s: %s", name, *remark);
}
