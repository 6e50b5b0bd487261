/*
 * Decides how to read a file by trying each candidate plan on all of its rows. A doubt (which
 * column, day or month first, what a comma means) is harmless if the answers give the same
 * durations. If they differ and no cell decides, the file is refused with the option that would.
 *
 *     start              end                minutes
 *     03/04/2025 10:00   03/04/2025 10:30   30
 *     13/04/2025 09:00   13/04/2025 09:45   45
 *
 * There are two plans: 'minutes', and 'start' to 'end'. 13/04 shows that days come first. Both
 * plans give 1800 s and 2700 s, so the duration column is kept. Had it said 90 for 45, they would
 * differ by more than rounding in over STRAY_SHARE of the rows, and the user would have to choose.
 */
#include "sim/history/inference.h"

#include "common/units.h"
#include "sim/history/duration.h"

#include <math.h>
#include <string.h>

/* Up to this share of rows may disagree, as when clocks change during an outage. */
static const double STRAY_SHARE = 0.05;

typedef struct {
    size_t compared, count;
    double left, right; /* the first that differ */
} Conflict;

static void swap(Reading *left, Reading *right)
{
    const Reading kept = *left;
    *left = *right;
    *right = kept;
}

static bool are_identical(const Reading *left, const Reading *right)
{
    return left->rows == right->rows &&
           (left->rows == 0 ||
            memcmp(left->seconds, right->seconds, left->rows * sizeof *left->seconds) == 0);
}

/* How far from the truth rounding may have put a duration. */
static double rounding_error(const Reading *reading, double seconds)
{
    if (reading->plan.duration == NO_COLUMN && !reading->has_times)
        return SECONDS_PER_DAY;
    const double unit = reading->bare.line > 0 ? reading->plan.unit : 1;
    if (unit > SECONDS_PER_MINUTE)
        return fmod(seconds, unit) == 0 ? unit : unit / 10;
    return unit == SECONDS_PER_MINUTE || fmod(seconds, SECONDS_PER_MINUTE) == 0 ? SECONDS_PER_MINUTE
                                                                                : 1;
}

static Conflict compare(const Reading *left, const Reading *right)
{
    Conflict conflict = {0};
    for (size_t i = 0; i < left->rows && i < right->rows; i++) {
        const double a = left->seconds[i];
        const double b = right->seconds[i];
        if (a == 0 || b == 0)
            continue;
        conflict.compared++;
        if (a != b && fabs(a - b) > fmax(rounding_error(left, a), rounding_error(right, b)) &&
            conflict.count++ == 0) {
            conflict.left = a;
            conflict.right = b;
        }
    }
    return conflict;
}

static bool read_interval(Reading *reading, const Input *input, Plan plan, Error *error)
{
    plan.convention = input->options->date_order;
    if (!reading_make(reading, input, plan, error))
        return false;
    const unsigned shown = reading->shows & (DAY_FIRST | MONTH_FIRST);
    if (plan.convention != CONVENTION_UNKNOWN)
        return true;
    if (reading->years_apart.line > 0)
        return fail_input(error,
                          "the date '%s' %s may start with its year; name --date-order "
                          "ymd, dmy or mdy",
                          reading->years_apart.text, reading->years_apart.place);
    if (shown == DAY_FIRST || !(reading->shows & EITHER_ORDER)) {
        reading->plan.convention = (Convention)shown;
        return true;
    }
    plan.convention = MONTH_FIRST;
    if (shown == MONTH_FIRST)
        return reading_make(reading, input, plan, error);
    Reading other = {0};
    const bool ok = reading_make(&other, input, plan, error) &&
                    (are_identical(reading, &other) ||
                     fail_input(error,
                                "day-first and month-first give different durations; name "
                                "--date-order dmy or mdy for dates like '%s' %s",
                                other.ambiguous.text, other.ambiguous.place));
    reading_free(&other);
    return ok;
}

/* What 1,200 and 1.200 mean, going by the column's other cells and then by the delimiter. */
static Convention decimal_mark(const Reading *reading, char delimiter)
{
    const unsigned shown = reading->shows & (DECIMAL_POINT | DECIMAL_COMMA);
    if (shown == DECIMAL_POINT || shown == DECIMAL_COMMA)
        return (Convention)shown;
    return shown == 0 && (delimiter == ',' || delimiter == NO_DELIMITER) ? DECIMAL_POINT
                                                                         : CONVENTION_UNKNOWN;
}

static bool read_duration(Reading *reading, const Input *input, Plan plan, Error *error)
{
    plan.convention = input->options->decimal;
    if (!reading_make(reading, input, plan, error))
        return false;
    const Example *bare = &reading->bare;
    if (bare->line > 0 && plan.unit == 0)
        return fail_input(error, "the unit is unknown; name --unit %s for '%s' %s, in %s",
                          strchr(bare->text, ':') ? "h (h:mm) or m (m:ss)" : "s, ms, m, h or d",
                          bare->text, bare->place, layout_label(input->layout, plan.column).text);
    for (size_t i = 0; i < plan.parts.count; i++) {
        const size_t part = plan.parts.columns[i];
        if (input_unit(input, part) == 0 && input->layout->columns[part].numbers > 0)
            return fail_input(error, "the unit is unknown; name --unit s, ms, m, h or d for %s",
                              layout_label(input->layout, part).text);
    }
    if (plan.convention != CONVENTION_UNKNOWN)
        return true;
    plan.convention = decimal_mark(reading, input->layout->preview->source.delimiter);
    reading->plan.convention = plan.convention;
    if (!(reading->shows & EITHER_MARK) || plan.convention == DECIMAL_POINT)
        return true;
    if (plan.convention == DECIMAL_COMMA)
        return reading_make(reading, input, plan, error);
    return fail_input(error,
                      "'%s' %s may have a decimal mark or a thousands mark; name "
                      "--decimal point or comma",
                      reading->ambiguous.text, reading->ambiguous.place);
}

/* Refuses a probe log whose states or targets are in doubt, or that holds no whole outage. */
static bool check_probes(const Reading *reading, const Input *input, Error *error)
{
    const ProbeFindings *found = &reading->probes;
    const size_t count = found->summary.count;
    const size_t ups = found->summary.ups;
    const Topic topic = input->layout->columns[reading->plan.status].meaning.topic;
    const ColumnLabel status = layout_label(input->layout, reading->plan.status);
    if (reading->odd_state.line > 0)
        return fail_input(error,
                          "'%s' %s, in %s, is neither up nor down; name each good state "
                          "with --up, and the others count as down",
                          reading->odd_state.text, reading->odd_state.place, status.text);
    /* Exit codes, Nagios and Zabbix write 0 for good, and a target is rarely down most of the time.
     */
    if (reading->plan.notation == IN_FLAGS && input->options->up_count == 0 && topic != TOPIC_UP &&
        (topic == TOPIC_DOWN || ups * 3 < count))
        return fail_input(error,
                          "in %s, 0 or false may be the good state; name that state with --up",
                          status.text);
    if (found->clashes[0] > 0 && found->repeats * 4 > count)
        return fail_input(error,
                          "%s %zu and %zu have one time and different states; if they are of "
                          "different targets, name --target-column (A+B for two columns)",
                          input->layout->preview->source.counts_records ? "records" : "lines",
                          found->clashes[0], found->clashes[1]);
    if (count == 0 || found->outages > 0)
        return true;
    if (ups == count)
        return fail_input(error, "no row is an outage: every probe in %s is up; use a longer log",
                          status.text);
    return fail_input(error, "no outage ends: in %s, no failed probe is followed by a good one; %s",
                      status.text,
                      ups == 0 && input->options->up_count > 0 ? "check --up" : "use a longer log");
}

static bool read_plan(Reading *reading, const Input *input, Plan plan, Error *error)
{
    if (plan.duration != NO_COLUMN || plan.is_relative)
        return read_duration(reading, input, plan, error);
    return read_interval(reading, input, plan, error) &&
           (!plan.is_probe_log || check_probes(reading, input, error));
}

static bool check_agreement(const Reading *best, const Reading *other, const Layout *layout,
                            Error *error)
{
    const Conflict conflict = compare(best, other);
    const Role role = other->plan.role;
    const size_t column = role == ROLE_END ? best->plan.end.column : best->plan.column;
    return conflict.count == 0 ||
           fail_input(error, "%s and %s give different durations (%s and %s); name one with %s",
                      layout_label(layout, column).text,
                      layout_label(layout, other->plan.column).text,
                      show_duration(conflict.left).text, show_duration(conflict.right).text,
                      ROLE_FLAGS[role]);
}

/* It reads more rows, or as many in a finer unit. */
static bool is_better(const Reading *other, const Reading *best)
{
    const bool is_finer = other->plan.unit > 0 && other->plan.unit < best->plan.unit;
    return other->used > best->used || (other->used == best->used && is_finer);
}

/* Those that can be read must agree. If none can, the error is the first one's. */
static bool read_best_candidate(Reading *best, const Input *input, const Candidates *candidates,
                                Error *error)
{
    bool has_best = read_plan(best, input, candidates->plans[0], error);
    Reading other = {0};
    for (size_t i = 1; i < candidates->count && error->kind != ERROR_SYSTEM; i++) {
        Error failure = {0};
        const bool is_read = read_plan(&other, input, candidates->plans[i], &failure);
        if (is_read && has_best && !check_agreement(best, &other, input->layout, error))
            break;
        if (is_read && (!has_best || is_better(&other, best)))
            swap(best, &other);
        if (is_read || failure.kind == ERROR_SYSTEM)
            *error = failure; /* a success clears the first candidate's error */
        has_best |= is_read;
    }
    reading_free(&other);
    return error->kind == ERROR_NONE;
}

static void describe_moment(GString *out, const Layout *layout, TimeColumns moment)
{
    g_string_append(out, layout_label(layout, moment.column).text);
    if (moment.clock != NO_COLUMN)
        g_string_append_printf(out, " + %s", layout_label(layout, moment.clock).text);
}

static void describe_probes(GString *out, const Layout *layout, const Plan *plan)
{
    g_string_append_printf(out, "the time from a failure in %s to the next success, by ",
                           layout_label(layout, plan->status).text);
    describe_moment(out, layout, plan->start);
    for (size_t i = 0; i < plan->targets.count; i++)
        g_string_append_printf(out, "%s%s", i == 0 ? ", for each target in " : " + ",
                               layout_label(layout, plan->targets.columns[i]).text);
}

static void describe(GString *out, const Layout *layout, const Reading *reading)
{
    const Plan *plan = &reading->plan;
    if (plan->is_probe_log) {
        describe_probes(out, layout, plan);
    } else if (plan->duration != NO_COLUMN) {
        g_string_append_printf(out, "%s in %s", layout_label(layout, plan->duration).text,
                               reading->bare.line > 0 ? unit_name(plan->unit)
                                                      : "the units of its cells");
        for (size_t i = 0; i < plan->parts.count; i++)
            g_string_append_printf(out, " plus %s",
                                   layout_label(layout, plan->parts.columns[i]).text);
    } else {
        g_string_append(out, "the time from ");
        describe_moment(out, layout, plan->start);
        g_string_append(out, " to ");
        describe_moment(out, layout, plan->end);
        g_string_append(out, reading->has_times ? "" : ", in whole days");
        if (plan->is_relative)
            g_string_append_printf(out, ", in %s", unit_name(plan->unit));
    }
    if (reading->shows && (plan->convention == DAY_FIRST || plan->convention == MONTH_FIRST))
        g_string_append(out, plan->convention == DAY_FIRST ? ", day first" : ", month first");
    if (plan->convention == YEAR_FIRST)
        g_string_append(out, ", year first");
    if (reading->shows && plan->convention == DECIMAL_COMMA)
        g_string_append(out, ", with a decimal comma");
    else if (reading->shows & EITHER_MARK)
        g_string_append(out, ", with a decimal point (a comma groups thousands)");
    if (reading->has_serials)
        g_string_append(out, ", as a spreadsheet's day numbers");
    if (reading->lacks_dates)
        g_string_append(out, ", taking an outage without two dates to last under a day");
}

/* Both kinds were read, and `reading` has the duration column. Leaves the better one there. */
static bool keep_better(Reading *reading, Reading *interval, GString *method, const Input *input,
                        Error *error)
{
    const Layout *layout = input->layout;
    const Conflict conflict = compare(reading, interval);
    const bool is_sparse = reading->used * 2 <= interval->used;
    if (!is_sparse && (double)conflict.count > STRAY_SHARE * (double)conflict.compared) {
        describe(method, layout, interval);
        return fail_input(error,
                          "%s and %s differ in %zu of %zu rows (first %s and %s); name "
                          "--duration-column, or --start-column and --end-column",
                          layout_label(layout, reading->plan.duration).text, method->str,
                          conflict.count, conflict.compared, show_duration(conflict.left).text,
                          show_duration(conflict.right).text);
    }
    const bool is_coarse = reading->bare.line > 0 && reading->plan.unit > SECONDS_PER_MINUTE;
    if (is_sparse || (interval->has_times && interval->used + is_coarse > reading->used))
        swap(reading, interval);
    describe(method, layout, reading);
    if (conflict.count > 0) {
        g_string_append(method, " (");
        describe(method, layout, interval);
        g_string_append_printf(method, " differs in %zu of %zu rows)", conflict.count,
                               conflict.compared);
    }
    return true;
}

/*
 * `reading` and `error` hold the duration column's outcome. Reads from start to end too, and if one
 * of the two would need a guess, uses the other.
 */
static bool check_against_interval(Reading *reading, Reading *interval, GString *method,
                                   const Input *input, Error *error)
{
    Error failure = {0};
    const bool has_duration = error->kind == ERROR_NONE;
    const bool has_interval =
        read_best_candidate(interval, input, &input->choice->intervals, &failure);
    if (has_duration && has_interval)
        return keep_better(reading, interval, method, input, error);
    if (has_interval && interval->has_times && interval->used > 0) {
        *error = (Error){0};
        swap(reading, interval);
    } else if (failure.kind == ERROR_SYSTEM ||
               (has_duration && reading->used * 2 <= interval->used)) {
        *error = failure;
    }
    if (error->kind != ERROR_NONE)
        return false;
    describe(method, input->layout, reading);
    return true;
}

bool infer_reading(Reading *reading, GString *method, const Input *input, Error *error)
{
    const Choice *choice = input->choice;
    const Candidates *first = choice->durations.count > 0 ? &choice->durations : &choice->intervals;
    bool ok = read_best_candidate(reading, input, first, error);
    Reading interval = {0};
    if (first != &choice->intervals && choice->intervals.count > 0 && error->kind != ERROR_SYSTEM)
        ok = check_against_interval(reading, &interval, method, input, error);
    else if (ok)
        describe(method, input->layout, reading);
    reading_free(&interval);
    return ok;
}
