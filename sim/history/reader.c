/*
 * Text becomes rows (rows/), the header names the columns (layout.c), their names give plans
 * (columns.c), and each plan is tried on every row (reading.c). A doubt (which column, day or month
 * first, what a comma means) is harmless if the answers give the same durations. If they differ and
 * no cell decides, the file is refused with the option that would.
 *
 *     start              end                minutes
 *     03/04/2025 10:00   03/04/2025 10:30   30
 *     13/04/2025 09:00   13/04/2025 09:45   45
 *
 * There are two plans: 'minutes', and 'start' to 'end'. 13/04 shows that days come first. Both
 * give 1800 s and 2700 s, so the first is kept. Had it said 90 for 45, the user must choose.
 */
#include "sim/history/reader.h"

#include "common/sort.h"
#include "common/units.h"
#include "sim/history/cells/duration.h"
#include "sim/history/cells/timestamp.h"
#include "sim/history/columns.h"
#include "sim/history/reading.h"
#include "sim/history/remarks.h"
#include "sim/history/rows/formats.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { MOST_MIB = 1024 };

static const double STRAY_SHARE = 0.05; /* of rows, whose duration is not from start to end */
static const double UNREADABLE_SHARE = 0.1;

static bool read_again(Reading *reading, const Input *input, Convention convention)
{
    reading->plan.convention = convention;
    readings_make(reading, 1, input);
    return reading->error.kind == ERROR_NONE;
}

/* Dates were read day first. A cell may show that to be wrong, or it may make no difference. */
static bool settle_date_order(Reading *reading, const Input *input, Error *error)
{
    if (*reading->years_apart)
        return fail_input(error,
                          "the date %s may start with its year; name --date-order ymd, dmy or mdy",
                          reading->years_apart);
    const unsigned shown = reading->shows & (DAY_FIRST | MONTH_FIRST);
    if (shown == DAY_FIRST || !(reading->shows & EITHER_ORDER)) {
        reading->plan.convention = (Convention)shown;
        return true;
    }
    g_autoptr(GArray) first = g_steal_pointer(&reading->seconds);
    if (!read_again(reading, input, MONTH_FIRST) || shown == MONTH_FIRST)
        return error->kind == ERROR_NONE;
    reading->plan.convention = CONVENTION_UNKNOWN;
    const GArray *second = reading->seconds;
    if (first->len == second->len &&
        (first->len == 0 || memcmp(first->data, second->data, first->len * sizeof(double)) == 0))
        return true;
    return fail_input(error,
                      "day-first and month-first give different durations; name --date-order dmy "
                      "or mdy for dates like %s",
                      reading->ambiguous);
}

/* What 1,200 and 1.200 mean goes by the column's other cells, and then by the delimiter. */
static bool settle_decimal_mark(Reading *reading, const Input *input, Error *error)
{
    const unsigned shown = reading->shows & (DECIMAL_POINT | DECIMAL_COMMA);
    const char delimiter = input->layout.source->delimiter;
    if (shown == DECIMAL_COMMA)
        reading->plan.convention = DECIMAL_COMMA;
    if (shown == DECIMAL_COMMA && reading->shows & EITHER_MARK)
        return read_again(reading, input, DECIMAL_COMMA);
    if (!(reading->shows & EITHER_MARK) || shown == DECIMAL_POINT ||
        (shown == 0 && (delimiter == ',' || !delimiter)))
        return true;
    return fail_input(
        error, "%s may have a decimal mark or a thousands mark; name --decimal point or comma",
        reading->ambiguous);
}

/* Refuses a probe log whose states are in doubt, or that holds no whole outage. */
static bool check_probes(const Reading *reading, const Input *input, Error *error)
{
    const ProbeSummary *probes = &reading->history.probes;
    const Topic topic = input->layout.columns[input->choice.status].meaning.topic;
    const char *status = input->layout.columns[input->choice.status].label;
    const bool has_ups = input->layout.options->up_count > 0;
    if (*reading->odd_state)
        return fail_input(error,
                          "%s, in %s, is neither up nor down; name each good state with --up, and "
                          "the others count as down",
                          reading->odd_state, status);
    /* Exit codes and Zabbix write 0 for good, and a target is rarely down most of the time. */
    if (input->choice.notation == IN_FLAGS && !has_ups && topic != TOPIC_UP &&
        (topic == TOPIC_DOWN || probes->ups * 3 < probes->count))
        return fail_input(
            error, "in %s, 0 or false may be the good state; name that state with --up", status);
    if (probes->count == 0 ||
        reading->history.count + reading->history.skipped[SKIP_SILENT].count > 0)
        return true;
    if (probes->ups == probes->count)
        return fail_input(error, "no row is an outage: every probe in %s is up; use a longer log",
                          status);
    return fail_input(
        error, "no outage ends: in %s, no failed probe is followed by a good one of its target; %s",
        status, probes->ups == 0 && has_ups ? "check --up" : "use a longer log");
}

static void describe_columns(GString *out, const Layout *layout, const char *before,
                             ColumnList list)
{
    for (size_t i = 0; i < list.count && list.columns[i] != NO_COLUMN; i++)
        g_string_append_printf(out, "%s%s", i == 0 ? before : " + ",
                               layout->columns[list.columns[i]].label);
}

static GString *describe(const Input *input, const Reading *reading)
{
    const Layout *layout = &input->layout;
    const Plan *plan = &reading->plan;
    const ColumnList start = {{plan->start.column, plan->start.clock}, 2};
    GString *out = g_string_new("");
    if (plan->method == BY_DURATION) {
        describe_columns(out, layout, "", plan->parts);
        g_string_append_printf(out, " in %s",
                               plan->parts.count > 1 ? "their own units"
                               : *reading->bare      ? unit_name(plan->unit)
                                                     : "the units of its cells");
    } else if (plan->method == BY_PROBES) {
        g_string_printf(out, "the time from a failure in %s to the next success",
                        layout->columns[input->choice.status].label);
        describe_columns(out, layout, ", by ", start);
        describe_columns(out, layout, ", for each target in ", input->choice.targets);
    } else {
        describe_columns(out, layout, "the time from ", start);
        describe_columns(out, layout, " to ", (ColumnList){{plan->end.column, plan->end.clock}, 2});
        if (plan->method == BY_RELATIVE_TIMES || !reading->has_times)
            g_string_append_printf(out, ", in %s",
                                   reading->has_times ? unit_name(plan->unit) : "whole days");
    }
    const struct {
        bool applies;
        const char *words;
    } notes[] = {
        {reading->shows && plan->convention == DAY_FIRST, "day first"},
        {reading->shows && plan->convention == MONTH_FIRST, "month first"},
        {plan->convention == YEAR_FIRST, "year first"},
        {reading->shows && plan->convention == DECIMAL_COMMA, "with a decimal comma"},
        {reading->shows & EITHER_MARK && plan->convention != DECIMAL_COMMA,
         "with a decimal point (a comma groups thousands)"},
        {reading->has_serials, "as a spreadsheet's day numbers"},
        {reading->lacks_dates, "taking an outage without two dates to last under a day"},
    };
    for (size_t i = 0; i < COUNT_OF(notes); i++)
        if (notes[i].applies)
            g_string_append_printf(out, ", %s", notes[i].words);
    describe_columns(out, layout, ", in the zones of ",
                     (ColumnList){{plan->start.zone}, plan->method != BY_DURATION});
    return out;
}

/* Settles what the first pass left open, and refuses a reading that contradicts itself. */
static bool check_reading(Reading *reading, const Input *input)
{
    Error *error = &reading->error;
    const Plan plan = reading->plan;
    const bool has_dates = plan.method == BY_INTERVAL || plan.method == BY_PROBES;
    if (error->kind != ERROR_NONE ||
        (!plan.convention &&
         !(has_dates ? settle_date_order : settle_decimal_mark)(reading, input, error)) ||
        (plan.method == BY_PROBES && !check_probes(reading, input, error)))
        return false;
    const History *history = &reading->history;
    const SkippedRows *unreadable = &history->skipped[SKIP_UNREADABLE];
    const size_t rows = history->rows - history->skipped[SKIP_FILTERED].count;
    if ((double)unreadable->count <= UNREADABLE_SHARE * (double)rows)
        return true;
    g_autoptr(GString) method = describe(input, reading);
    return layout_refuse(
        &input->layout, error, "correct them, leave them out with --where, or name other columns",
        "%zu of %zu rows are unreadable as %s, which is over a tenth%s%s", unreadable->count, rows,
        method->str, *reading->unreadable ? "; one is " : "", reading->unreadable);
}

/* The seconds in its smallest step; 0 for durations that spell their units. */
static double grain_of(const Reading *reading)
{
    if (reading->plan.method == BY_DURATION)
        return *reading->bare ? reading->plan.unit : 0;
    return reading->has_times ? SECONDS_PER_MINUTE : SECONDS_PER_DAY;
}

/* How far from the truth rounding may have put a duration. */
static double rounding_error(const Reading *reading, double seconds)
{
    const double grain = grain_of(reading);
    if (grain > SECONDS_PER_MINUTE)
        return fmod(seconds, grain) == 0 ? grain : grain / 10;
    return (*reading->bare && grain == SECONDS_PER_MINUTE) || fmod(seconds, SECONDS_PER_MINUTE) == 0
               ? SECONDS_PER_MINUTE
               : 1;
}

/* Two columns of one kind must agree in every row. Clocks may change between a start and an end. */
static bool check_agreement(const Reading *best, const Reading *other, const Input *input,
                            Error *error)
{
    size_t compared = 0;
    size_t conflicts = 0;
    double first[2] = {0};
    for (size_t i = 0; i < best->seconds->len && i < other->seconds->len; i++) {
        const double a = g_array_index(best->seconds, double, i);
        const double b = g_array_index(other->seconds, double, i);
        compared += a > 0 && b > 0;
        if (a > 0 && b > 0 && a != b &&
            fabs(a - b) > fmax(rounding_error(best, a), rounding_error(other, b)) &&
            conflicts++ == 0)
            memcpy(first, (double[]){a, b}, sizeof first);
    }
    const bool are_alike = best->plan.method == other->plan.method;
    if (conflicts == 0 || (!are_alike && ((double)conflicts <= STRAY_SHARE * (double)compared ||
                                          best->history.count * 2 <= other->history.count)))
        return true;
    g_autoptr(GString) left = describe(input, best);
    g_autoptr(GString) right = describe(input, other);
    return fail_input(error,
                      "%s and %s differ in %zu of %zu rows (first %s and %s); name "
                      "--duration-column, or --start-column and --end-column",
                      left->str, right->str, conflicts, compared, show_duration(first[0]).text,
                      show_duration(first[1]).text);
}

/* Those that work must agree, and the fullest or finest is kept. If none does, the first fails. */
static Reading *choose_reading(Reading *readings, const Input *input, Error *error)
{
    Reading *best = check_reading(readings, input) ? readings : NULL;
    for (Reading *other = readings + 1; other < readings + input->choice.plan_count; other++) {
        if (!check_reading(other, input) || other->history.count == 0)
            continue;
        if (best && !check_agreement(best, other, input, error))
            return NULL;
        const bool is_finer = best && grain_of(other) > 0 && grain_of(other) < grain_of(best);
        const bool has_only_dates =
            other->plan.method != readings->plan.method && !other->has_times;
        if (!has_only_dates && (!best || other->history.count + is_finer > best->history.count))
            best = other;
    }
    if (!best)
        *error = readings->error;
    return best;
}

static bool fail_no_outages(const History *history, Error *error)
{
    if (history->rows > 0 && history->skipped[SKIP_UP].count == history->rows)
        return fail_input(error, "no row is an outage: each is marked Up or paused; export a "
                                 "period in which the monitor was down");
    g_autoptr(GString) why = g_string_new("");
    remark_on_skipped(why, history);
    return fail_input(error, "no outages in %s: %s; %s", history->method->str,
                      history->rows > 0 ? why->str : "no rows",
                      history->skipped[SKIP_FILTERED].count > 0
                          ? "check the values of --where against the file"
                          : "correct the rows, or name other columns");
}

static double resolution_of(const History *history)
{
    if (history->probes.interval > 0)
        return history->probes.interval;
    double resolution = SECONDS_PER_MINUTE;
    for (size_t i = 0; i < history->count && resolution > 0; i++)
        if (fmod(history->durations[i], resolution) != 0)
            resolution = fmod(history->durations[i], 1) == 0 ? 1 : 0;
    return resolution;
}

static bool take_outages(History *history, Reading *reading, const Input *input, Error *error)
{
    const Choice *choice = &input->choice;
    const HistoryOptions *options = input->layout.options;
    *history = reading->history;
    history->method = g_string_append(describe(input, reading), input->layout.source->origin);
    if (history->count == 0)
        return fail_no_outages(history, error);
    size_t count = 0;
    history->durations = g_array_steal(reading->seconds, &count);
    for (size_t i = 0, kept = 0; i < count; i++)
        if (history->durations[i] > 0)
            history->durations[kept++] = history->durations[i];
    sort_doubles(history->durations, history->count);
    history->resolution = options->has_resolution ? options->resolution : resolution_of(history);
    const double median =
        (history->durations[(history->count - 1) / 2] + history->durations[history->count / 2]) / 2;
    if (median >= 1 || reading->plan.method != BY_DURATION || options->duration_column ||
        choice->end != NO_COLUMN || choice->status != NO_COLUMN)
        return true;
    return layout_refuse(
        &input->layout, error, "a log of requests needs each one's time and state",
        "the median of %s is %s, so these are the latencies of requests and not outages",
        history->method->str, show_duration(median).text);
}

static bool read_outages(History *history, const Input *input, Error *error)
{
    Reading readings[COUNT_OF(input->choice.plans)] = {0};
    for (size_t i = 0; i < input->choice.plan_count; i++)
        readings[i].plan = input->choice.plans[i];
    readings_make(readings, input->choice.plan_count, input);
    Reading *best = choose_reading(readings, input, error);
    const bool ok = best && take_outages(history, best, input, error);
    for (size_t i = 0; i < COUNT_OF(readings); i++)
        reading_free(&readings[i]);
    return ok;
}

/* A name or a cell with invalid bytes may be why a file was refused. */
static void suggest_encoding(const Layout *layout, Error *error)
{
    for (size_t i = 0; layout->preview && i < layout->preview->len; i++) {
        const Row *row = &g_array_index(layout->preview, Row, i);
        for (size_t c = 0; c < row->extent; c++)
            if (strstr(row->cells[c], "\ufffd") && !strstr(error->message, "--encoding"))
                error_set(
                    error, error->kind,
                    "'%.40s' is not UTF-8, so name --encoding, such as windows-1252; as it is, %s",
                    row->cells[c], error->message);
    }
}

static bool find_rows(RowSource *source, const Text *text, const HistoryOptions *options,
                      Error *error)
{
    if (!options->pattern && json_text_suits(text))
        return json_rows(source, text, options->records, error);
    *source = csv_split(text);
    return lines_rows(source, text, options->pattern, error);
}

static bool read_file(History *history, FILE *file, const HistoryOptions *options, Error *error)
{
    *history = (History){0};
    *error = (Error){0};
    Text text;
    RowSource source = {0};
    Input input = {0};
    const bool ok =
        text_open(&text, file, options->encoding, MOST_MIB, error) &&
        (!options->time_zone || timestamp_parse_zone(options->time_zone, &input.zone) ||
         fail_input(error,
                    "unknown --time-zone '%.80s'; give a name such as America/New_York, or UTC",
                    options->time_zone)) &&
        find_rows(&source, &text, options, error) &&
        layout_find(&input.layout, &source, options, error) &&
        (source.stored || csv_check_count(&text, input.layout.rows->line - 1, error)) &&
        columns_choose(&input.choice, &input.layout, error) && read_outages(history, &input, error);
    if (!ok && !options->encoding)
        suggest_encoding(&input.layout, error);
    if (!ok)
        history_free(history);
    layout_free(&input.layout);
    rows_free(&source);
    text_close(&text);
    return ok;
}

bool history_parse(History *history, const char *bytes, size_t length,
                   const HistoryOptions *options, Error *error)
{
    g_autofree char *copy = g_memdup2(bytes, length);
    return read_file(history, fmemopen(copy, length, "r"), options, error);
}

const char *history_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool history_read(History *history, const char *path, const HistoryOptions *options, Error *error)
{
    FILE *file = strcmp(path, "-") == 0 ? fdopen(dup(STDIN_FILENO), "r") : fopen(path, "re");
    if (read_file(history, file, options, error))
        return true;
    error_set(error, error->kind, "%.300s: %s", history_name(path), error->message);
    return false;
}

void history_free(History *history)
{
    g_free(history->durations);
    if (history->method)
        g_string_free(history->method, true);
    *history = (History){0};
}
