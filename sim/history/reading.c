#include "sim/history/reading.h"

#include "common/array.h"
#include "sim/history/duration.h"
#include "sim/history/probe_columns.h"
#include "sim/history/remarks.h"
#include "sim/history/timestamp.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Durations become whole nanoseconds in 63 bits. */
static const double SHORTEST_OUTAGE = 0.5e-9, LONGEST_OUTAGE = 9e9;

/* 25/01/14 to 25/01/15 lasts a year if the year is last. So long an outage suggests it is first. */
enum { SUSPECT_DAYS = 300 };

static const SkipReason KEPT = SKIP_REASONS;

typedef struct {
    const Input *input;
    Reading *reading;
    const Row *row;
    Probe *probes;
    size_t probe_count, probe_capacity;
    Timestamp origin; /* the first probe's */
} Pass;

double input_unit(const Input *input, size_t column)
{
    const double named = input->layout->columns[column].meaning.unit;
    return named > 0 ? named : input->options->unit;
}

static void remember(Example *example, const Pass *pass, Span cell)
{
    if (example->line > 0)
        return;
    example->line = pass->row->line;
    snprintf(example->place, sizeof example->place, "%s %zu",
             pass->input->layout->preview->source.counts_records ? "in record" : "on line",
             example->line);
    snprintf(example->text, sizeof example->text, "%.*s", SPAN_ARGS(cell));
}

static SkipReason reject(const Pass *pass, Span cell)
{
    if (span_is_missing(cell))
        return SKIP_OPEN;
    remember(&pass->reading->unreadable, pass, cell);
    return SKIP_UNREADABLE;
}

/* Notes what a cell shows. False if that contradicts the convention that the user gave. */
static bool note_convention(const Pass *pass, Span cell, unsigned shows, Convention given)
{
    const unsigned either = EITHER_MARK | EITHER_ORDER;
    pass->reading->shows |= shows;
    if (shows & either)
        remember(&pass->reading->ambiguous, pass, cell);
    return given == CONVENTION_UNKNOWN || (shows & ~either & ~(unsigned)given) == 0;
}

/* Trackers fill in an open incident's duration so far, and leave only its end empty. */
static bool has_no_end_yet(const Pass *pass)
{
    const size_t end = pass->input->choice->end;
    return end != NO_COLUMN && span_is_missing(row_cell(pass->row, end));
}

/* Adds a cell to `seconds`. `unit` is 0 if it is unknown. */
static SkipReason add_length(const Pass *pass, size_t column, double unit, double *seconds)
{
    const Span cell = row_cell(pass->row, column);
    Duration duration;
    if (!duration_parse(cell, unit > 0 ? unit : 1, pass->reading->plan.convention, &duration) ||
        !note_convention(pass, cell, duration.shows, pass->input->options->decimal))
        return reject(pass, cell);
    if (duration.is_bare && duration.seconds > 0)
        remember(&pass->reading->bare, pass, cell);
    *seconds += duration.seconds;
    return KEPT;
}

/* A part that is empty counts as zero, unless all are. */
static SkipReason read_duration(const Pass *pass, double *seconds)
{
    if (has_no_end_yet(pass))
        return SKIP_OPEN;
    const Plan *plan = &pass->reading->plan;
    SkipReason reason = add_length(pass, plan->duration, plan->unit, seconds);
    for (size_t i = 0; i < plan->parts.count && reason != SKIP_UNREADABLE; i++) {
        const size_t column = plan->parts.columns[i];
        const SkipReason part = add_length(pass, column, input_unit(pass->input, column), seconds);
        reason = part == SKIP_OPEN ? reason : part;
    }
    return reason;
}

static SkipReason read_relative(const Pass *pass, double *seconds)
{
    const Plan *plan = &pass->reading->plan;
    double start = 0;
    if (add_length(pass, plan->start.column, plan->unit, &start) != KEPT)
        return SKIP_UNREADABLE;
    const SkipReason reason = add_length(pass, plan->end.column, plan->unit, seconds);
    *seconds = round((*seconds - start) * 1e6) / 1e6;
    pass->reading->has_times = true;
    return reason;
}

static SkipReason read_moment(const Pass *pass, TimeColumns moment, Timestamp *stamp)
{
    const Convention order = pass->reading->plan.convention;
    const Span cell = row_cell(pass->row, moment.column);
    if (!timestamp_parse(cell, order, stamp) ||
        !note_convention(pass, cell, stamp->shows, pass->input->options->date_order))
        return reject(pass, cell);
    if (moment.clock != NO_COLUMN) {
        const Span time = row_cell(pass->row, moment.clock);
        const Timestamp date = *stamp;
        if (!timestamp_parse(time, order, stamp) || stamp->has_date)
            return reject(pass, time);
        stamp->day = date.day;
        stamp->has_date = date.has_date;
    }
    pass->reading->has_times |= stamp->has_time;
    pass->reading->has_serials |= stamp->is_serial;
    return KEPT;
}

static SkipReason read_interval(const Pass *pass, double *seconds)
{
    Timestamp start;
    Timestamp end;
    if (read_moment(pass, pass->reading->plan.start, &start) != KEPT)
        return SKIP_UNREADABLE;
    const SkipReason reason = read_moment(pass, pass->reading->plan.end, &end);
    if (reason != KEPT)
        return reason;
    if (!timestamp_are_comparable(&start, &end))
        return SKIP_HALF_ZONED;
    const bool is_dated = start.has_date && end.has_date;
    if (!is_dated)
        end.day = start.day;
    *seconds = timestamp_between(&start, &end);
    if (start.has_short_year && fabs(*seconds) > SUSPECT_DAYS * SECONDS_PER_DAY)
        remember(&pass->reading->years_apart, pass,
                 row_cell(pass->row, pass->reading->plan.start.column));
    if (!is_dated && *seconds < 0)
        *seconds += SECONDS_PER_DAY;
    pass->reading->lacks_dates |= !is_dated;
    return KEPT;
}

/* FNV-1a over the cells that name the target. */
static uint64_t target_of(const Row *row, const ColumnList *targets)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t t = 0; t < targets->count; t++) {
        const Span name = row_cell(row, targets->columns[t]);
        for (size_t i = 0; i <= name.length; i++)
            hash = (hash ^ (i < name.length ? (unsigned char)name.start[i] : 0U)) * 0x100000001b3;
    }
    return hash;
}

/* There is room for one more probe. */
static SkipReason read_probe(Pass *pass)
{
    Reading *reading = pass->reading;
    const Plan *plan = &reading->plan;
    Timestamp stamp;
    if (read_moment(pass, plan->start, &stamp) != KEPT)
        return SKIP_UNREADABLE;
    const Span when = row_cell(pass->row, plan->start.column);
    if (!stamp.has_date)
        return reject(pass, when);
    const Span cell = row_cell(pass->row, plan->status);
    const State state = probe_state(cell, plan->notation, pass->input->options);
    if (state == STATE_UNKNOWN)
        remember(&reading->odd_state, pass, cell);
    if (state == STATE_UNKNOWN || state == STATE_BLANK)
        return SKIP_UNREADABLE;
    if (pass->probe_count == 0)
        pass->origin = stamp;
    if (!timestamp_are_comparable(&pass->origin, &stamp))
        return SKIP_HALF_ZONED;
    Probe *probe = &pass->probes[pass->probe_count++];
    *probe = (Probe){timestamp_between(&pass->origin, &stamp), target_of(pass->row, &plan->targets),
                     (uint32_t)reading->rows, pass->row->line & 0x3fffffffU, state & 3U};
    if (stamp.has_short_year && probe > pass->probes &&
        fabs(probe->time - probe[-1].time) > SUSPECT_DAYS * SECONDS_PER_DAY)
        remember(&reading->years_apart, pass, when);
    return state == STATE_PAUSED ? SKIP_UP : KEPT;
}

/* Every != must hold, and for each column that has an =, one of them. */
static bool passes_filters(const Choice *choice, const Row *row)
{
    for (size_t i = 0; i < choice->filter_count; i++) {
        const Filter *filter = &choice->filters[i];
        bool matches = false;
        for (const Filter *f = choice->filters; f < choice->filters + choice->filter_count; f++)
            matches |= f->column == filter->column && f->excludes == filter->excludes &&
                       span_equal(row_cell(row, f->column), f->value);
        if (matches == filter->excludes)
            return false;
    }
    return true;
}

/* Whether another cell holds a date or, if `or_text`, anything but a number. */
static bool describes_an_event(const Row *row, size_t label, bool or_text)
{
    for (size_t c = label + 1; c < row->extent; c++) {
        const Span cell = row_cell(row, c);
        if (span_is_missing(cell) || duration_parse(cell, 1, DECIMAL_POINT, &(Duration){0}))
            continue;
        Timestamp stamp;
        if (or_text || (timestamp_parse(cell, DAY_FIRST, &stamp) && stamp.has_date))
            return true;
    }
    return false;
}

/* "Average" is also one of Zabbix's severities, and "Total" may be a service or an impact. */
static bool is_total(const Layout *layout, const Row *row)
{
    size_t column = 0;
    while (row_cell(row, column).length == 0)
        column++;
    Span label = row_cell(row, column);
    label.length -= label.start[label.length - 1] == ':';
    if (is_digit(*label.start))
        return false;
    if (span_in(label,
                "total totals subtotal grand_total total_downtime sum summe gesamt 合计 总计"))
        return !describes_an_event(row, column, false);
    return span_in(label, "average avg mean median") && !describes_an_event(row, column, true) &&
           (column >= layout->column_count ||
            layout->columns[column].meaning.topic != TOPIC_SEVERITY);
}

static SkipReason read_row(Pass *pass, double *seconds)
{
    const Row *row = pass->row;
    const Layout *layout = pass->input->layout;
    const Plan *plan = &pass->reading->plan;
    if (layout->header && row->extent > layout->header->width)
        return SKIP_TOO_WIDE;
    if (!plan->is_probe_log && is_total(layout, row))
        return SKIP_TOTAL;
    if (!passes_filters(pass->input->choice, row))
        return SKIP_FILTERED;
    if (plan->is_probe_log)
        return read_probe(pass);
    if (state_is_no_outage(row_cell(row, pass->input->choice->status)))
        return SKIP_UP;
    const SkipReason reason = plan->duration != NO_COLUMN ? read_duration(pass, seconds)
                              : plan->is_relative         ? read_relative(pass, seconds)
                                                          : read_interval(pass, seconds);
    if (reason != KEPT)
        return reason;
    if (*seconds < SHORTEST_OUTAGE)
        return *seconds < 0 ? SKIP_BACKWARDS : SKIP_ZERO;
    return *seconds < LONGEST_OUTAGE ? KEPT : SKIP_UNREADABLE;
}

static bool on_row(void *context, const Row *row, Error *error)
{
    Pass *pass = context;
    Reading *reading = pass->reading;
    const Layout *layout = pass->input->layout;
    if (row->line < layout->preview->rows[layout->first_row].line ||
        layout_is_decoration(layout, row))
        return true;
    if (!rows_check_count(reading->rows + 1, error))
        return false;
    double *all =
        array_reserve(reading->seconds, &reading->capacity, reading->rows + 1, sizeof *all);
    if (!all)
        return fail_memory(error);
    reading->seconds = all;
    if (reading->plan.is_probe_log) {
        Probe *probes = array_reserve(pass->probes, &pass->probe_capacity, pass->probe_count + 1,
                                      sizeof *probes);
        if (!probes)
            return fail_memory(error);
        pass->probes = probes;
    }

    pass->row = row;
    double seconds = 0;
    const SkipReason reason = read_row(pass, &seconds);
    all[reading->rows++] = reason == KEPT ? seconds : 0;
    if (reason == KEPT)
        reading->used++;
    else
        skipped_add(&reading->skipped[reason], row->line);
    return true;
}

bool reading_make(Reading *reading, const Input *input, Plan plan, Error *error)
{
    reading_free(reading);
    reading->plan = plan;
    const RowSource *source = &input->layout->preview->source;
    Pass pass = {.input = input, .reading = reading};
    bool ok = source->each(source, on_row, &pass, error);
    if (ok && plan.is_probe_log) {
        ok = probes_find_outages(pass.probes, pass.probe_count, reading->seconds, &reading->probes,
                                 error);
        reading->used = reading->probes.outages;
        reading->skipped[SKIP_OPEN] = reading->probes.open;
    }
    free(pass.probes);
    return ok;
}

void reading_free(Reading *reading)
{
    free(reading->seconds);
    *reading = (Reading){0};
}
