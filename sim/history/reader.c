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
#include "sim/history/history.h"

#include "common/sort.h"
#include "sim/history/input.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { MOST_MIB = 1024 };

static const double STRAY_SHARE = 0.05; /* of rows, whose duration is not from start to end */
static const double UNREADABLE_SHARE = 0.1;

/* Dates were read day first. A cell may show that to be wrong, or it may make no difference. */
static bool settle_date_order(Reading *reading, const Input *in)
{
    if (*reading->years_apart)
        return refuse(in, "%s may start with its year; name --date-order ymd, dmy or mdy",
                      reading->years_apart);
    const unsigned shown = reading->shows & (DAY_FIRST | MONTH_FIRST);
    if (shown == DAY_FIRST || !(reading->shows & EITHER_ORDER)) {
        reading->plan.convention = (Convention)shown;
        return true;
    }
    g_autoptr(GArray) first = g_steal_pointer(&reading->seconds);
    reading->plan.convention = MONTH_FIRST;
    if (!readings_make(reading, 1, in) || shown == MONTH_FIRST)
        return in->error->kind == ERROR_NONE;
    reading->plan.convention = CONVENTION_UNKNOWN;
    const size_t size = first->len * sizeof(double);
    return (first->len == reading->seconds->len &&
            (size == 0 || memcmp(first->data, reading->seconds->data, size) == 0)) ||
           refuse(in,
                  "day-first and month-first give different durations; name --date-order dmy or "
                  "mdy for dates like %s",
                  reading->ambiguous);
}

/* What 1,200 and 1.200 mean goes by the column's other cells, and then by the delimiter. */
static bool settle_decimal_mark(Reading *reading, const Input *in)
{
    const unsigned shown = reading->shows & (DECIMAL_POINT | DECIMAL_COMMA);
    const bool is_point = shown == DECIMAL_POINT || (!shown && strchr(",", in->source.delimiter));
    reading->plan.convention = shown == DECIMAL_COMMA ? DECIMAL_COMMA : DECIMAL_POINT;
    if (!(reading->shows & EITHER_MARK) || is_point)
        return true;
    if (shown == DECIMAL_COMMA)
        return readings_make(reading, 1, in);
    return refuse(in, "%s has two readings; name --decimal point or comma", reading->ambiguous);
}

/* Refuses a probe log whose states are in doubt, or that holds no whole outage. */
static bool check_probes(const History *history, const Input *in)
{
    const ProbeSummary *probes = &history->probes;
    const Topic topic = in->columns[in->status].meaning.topic;
    const char *status = in->columns[in->status].label;
    /* Exit codes and Zabbix write 0 for good, and a target is rarely down most of the time. */
    if (in->notation == IN_FLAGS && in->options->up_count == 0 && topic != TOPIC_UP &&
        (topic == TOPIC_DOWN || probes->ups * 3 < probes->count))
        return refuse(in, "in %s, 0 or false may be the good state; name it with --up", status);
    if (probes->count == 0 || history->count + history->skipped[SKIP_SILENT].count > 0)
        return true;
    const bool is_up = probes->ups == probes->count;
    return refuse(in, "%s in %s; use a longer log, or check --up",
                  is_up ? "no row is an outage" : "no outage ends", status);
}

static void describe_columns(GString *out, const Input *in, const char *before, ColumnList list)
{
    for (size_t i = 0; i < list.count && list.at[i] != NO_COLUMN; i++)
        g_string_append_printf(out, "%s%s", i ? " + " : before, in->columns[list.at[i]].label);
}

static GString *describe(const Input *in, const Reading *reading)
{
    const Plan *plan = &reading->plan;
    const ColumnList start = {{plan->start.column, plan->start.clock}, 2};
    GString *out = g_string_new("");
    describe_columns(out, in, "", plan->parts);
    if (plan->method == BY_PROBES) {
        describe_columns(out, in, "the time from a failure in ", (ColumnList){{in->status}, 1});
        describe_columns(out, in, " to the next success, by ", start);
        describe_columns(out, in, ", for each target in ", in->targets);
    } else if (plan->method != BY_DURATION) {
        describe_columns(out, in, "the time from ", start);
        describe_columns(out, in, " to ", (ColumnList){{plan->end.column, plan->end.clock}, 2});
        g_string_append(out, reading->has_times ? "" : ", in whole days");
    }
    if (*reading->bare && plan->parts.count <= 1)
        g_string_append_printf(out, " in %s", unit_name(plan->unit));
    if (reading->shows && plan->convention & (DAY_FIRST | MONTH_FIRST))
        g_string_append(out, plan->convention == DAY_FIRST ? ", day first" : ", month first");
    if (reading->shows & EITHER_MARK)
        g_string_append(out,
                        plan->convention == DECIMAL_COMMA ? ", decimal comma" : ", decimal point");
    return g_string_append(out, reading->lacks_dates ? ", taking each to last under a day" : "");
}

/* Settles what the first pass left open, and refuses a reading that contradicts itself. */
static bool check_reading(Reading *reading, const Input *in)
{
    const Plan plan = reading->plan;
    const History *history = &reading->history;
    *in->error = reading->error;
    if (in->error->kind != ERROR_NONE ||
        (!plan.convention &&
         !(plan.method >= BY_INTERVAL ? settle_date_order : settle_decimal_mark)(reading, in)) ||
        (plan.method == BY_PROBES && !check_probes(history, in)))
        return false;
    const size_t unreadable = history->skipped[SKIP_UNREADABLE].count;
    const size_t rows = history->rows - history->skipped[SKIP_FILTERED].count;
    return (double)unreadable <= UNREADABLE_SHARE * (double)rows ||
           refuse_listing(in, "correct them, leave them out with --where, or name other columns",
                          "%zu of %zu rows are unreadable, which is over a tenth%s%s", unreadable,
                          rows, *reading->unreadable ? "; one is " : "", reading->unreadable);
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
static bool check_agreement(const Reading *best, const Reading *other, const Input *in)
{
    size_t compared = 0;
    size_t conflicts = 0;
    for (size_t i = 0; i < MIN(best->seconds->len, other->seconds->len); i++) {
        const double a = g_array_index(best->seconds, double, i);
        const double b = g_array_index(other->seconds, double, i);
        compared += a > 0 && b > 0;
        conflicts += a > 0 && b > 0 && a != b &&
                     fabs(a - b) > fmax(rounding_error(best, a), rounding_error(other, b));
    }
    g_autoptr(GString) left = describe(in, best);
    g_autoptr(GString) right = describe(in, other);
    const double allowed = best->plan.method == other->plan.method ? 0 : STRAY_SHARE;
    return (double)conflicts <= allowed * (double)compared ||
           refuse(in,
                  "%s and %s differ in %zu of %zu rows; name --duration-column or --start-column",
                  left->str, right->str, conflicts, compared);
}

/* Those that work must agree, and the fullest or finest is kept. If none does, the first fails. */
static Reading *choose_reading(Reading *readings, const Input *in)
{
    Reading *best = check_reading(readings, in) ? readings : NULL;
    const Error first = *in->error;
    for (Reading *other = readings + 1; other < readings + in->plan_count; other++) {
        if (!check_reading(other, in) || other->history.count == 0)
            continue;
        if (best && !check_agreement(best, other, in))
            return NULL;
        const bool is_finer = best && grain_of(other) > 0 && grain_of(other) < grain_of(best);
        /* Whole days do not stand in for a duration, nor does a time that may be one. */
        if (other->plan.method != readings->plan.method &&
            (!other->has_times || other->plan.is_doubtful))
            continue;
        if (!best || other->history.count + is_finer > best->history.count)
            best = other;
    }
    *in->error = best ? (Error){0} : first;
    return best;
}

static double resolution_of(const History *history)
{
    double resolution = SECONDS_PER_MINUTE;
    for (size_t i = 0; i < history->count && resolution > 0; i++)
        if (fmod(history->durations[i], resolution) != 0)
            resolution = fmod(history->durations[i], 1) == 0 ? 1 : 0;
    return history->probes.interval > 0 ? history->probes.interval : resolution;
}

static bool take_outages(History *history, Reading *reading, const Input *in)
{
    *history = reading->history;
    history->method = g_string_append(describe(in, reading), in->source.origin);
    if (history->count == 0) {
        remark_on_skipped(g_string_append(history->method, " skips "), history);
        return refuse(in, "no row is an outage: %s; check the rows and --where",
                      history->method->str);
    }
    size_t count = 0;
    double *durations = history->durations = g_array_steal(reading->seconds, &count);
    for (size_t i = 0, kept = 0; i < count; i++)
        if (durations[i] > 0)
            durations[kept++] = durations[i];
    sort_doubles(durations, count = history->count);
    history->resolution =
        in->options->has_resolution ? in->options->resolution : resolution_of(history);
    const double median = (durations[(count - 1) / 2] + durations[count / 2]) / 2;
    return median >= 1 || reading->plan.method != BY_DURATION || in->options->duration_column ||
           in->end_column != NO_COLUMN || in->status != NO_COLUMN ||
           refuse_listing(
               in, "requests need a time and a state",
               "these are the latencies of requests and not outages: most are under 1 s");
}

static bool read_outages(History *history, Input *in)
{
    Reading readings[COUNT_OF(in->plans)] = {0};
    for (size_t i = 0; i < in->plan_count; i++) {
        const bool has_dates = in->plans[i].method >= BY_INTERVAL;
        readings[i].plan = in->plans[i];
        readings[i].plan.convention = has_dates ? in->options->date_order : in->options->decimal;
    }
    Reading *best =
        readings_make(readings, in->plan_count, in) ? choose_reading(readings, in) : NULL;
    const bool ok = best && take_outages(history, best, in);
    for (size_t i = 0; i < in->plan_count; i++)
        g_clear_pointer(&readings[i].seconds, g_array_unref);
    return ok;
}

static bool find_rows(Input *in, const Text *text)
{
    const HistoryOptions *options = in->options;
    if (options->time_zone && !timestamp_parse_zone(options->time_zone, &in->zone))
        return refuse(in, "unknown --time-zone '%.80s'; give a name such as America/New_York",
                      options->time_zone);
    if (!options->pattern && json_text_suits(text))
        return json_rows(&in->source, text, options->records, in->error);
    in->source = csv_split(text);
    return lines_rows(&in->source, text, options->pattern, in->error);
}

bool history_read_file(History *history, FILE *file, const HistoryOptions *options, Error *error)
{
    *history = (History){0};
    *error = (Error){0};
    Text text;
    Input in = {.options = options, .error = error};
    const bool ok = text_open(&text, file, options->encoding, MOST_MIB, error) &&
                    find_rows(&in, &text) && layout_find(&in) &&
                    (in.source.stored || csv_check_count(&text, in.rows->line - 1, error)) &&
                    columns_choose(&in) && read_outages(history, &in);
    if (!ok && strstr(error->message, "\ufffd") && !strstr(error->message, "--encoding"))
        error_set(error, error->kind, "%s; if \ufffd matters, name --encoding", error->message);
    if (!ok)
        history_free(history);
    g_clear_pointer(&in.preview, g_array_unref);
    g_free(in.columns);
    rows_free(&in.source);
    text_close(&text);
    return ok;
}

const char *history_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

bool history_read(History *history, const char *path, const HistoryOptions *options, Error *error)
{
    FILE *file = strcmp(path, "-") == 0 ? fdopen(dup(STDIN_FILENO), "r") : fopen(path, "re");
    if (history_read_file(history, file, options, error))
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
