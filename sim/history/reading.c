#include "sim/history/reading.h"

#include "common/array.h"
#include "sim/history/duration.h"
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
} Pass;

static void remember(Example *example, const Pass *pass, Span cell)
{
    if (example->line > 0)
        return;
    example->line = pass->row->line;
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

static SkipReason read_duration(const Pass *pass, double *seconds)
{
    if (has_no_end_yet(pass))
        return SKIP_OPEN;
    const Plan *plan = &pass->reading->plan;
    const Span cell = row_cell(pass->row, plan->duration);
    Duration duration;
    if (!duration_parse(cell, plan->unit > 0 ? plan->unit : 1, plan->convention, &duration) ||
        !note_convention(pass, cell, duration.shows, pass->input->options->decimal))
        return reject(pass, cell);
    if (duration.is_bare && duration.seconds > 0)
        remember(&pass->reading->bare, pass, cell);
    *seconds = duration.seconds;
    return KEPT;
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

static bool is_total(const Row *row)
{
    size_t column = 0;
    while (row_cell(row, column).length == 0)
        column++;
    Span label = row_cell(row, column);
    label.length -= label.start[label.length - 1] == ':';
    return !is_digit(*label.start) &&
           span_in(label, "total totals subtotal grand_total total_downtime sum average avg mean "
                          "median summe gesamt 合计 总计");
}

static SkipReason read_row(const Pass *pass, double *seconds)
{
    const Row *row = pass->row;
    const Layout *layout = pass->input->layout;
    if (layout->header && row->extent > layout->header->width)
        return SKIP_TOO_WIDE;
    if (is_total(row))
        return SKIP_TOTAL;
    if (!passes_filters(pass->input->choice, row))
        return SKIP_FILTERED;
    if (layout_says_up(row_cell(row, pass->input->choice->status)))
        return SKIP_UP;
    const SkipReason reason = pass->reading->plan.duration == NO_COLUMN
                                  ? read_interval(pass, seconds)
                                  : read_duration(pass, seconds);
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

    pass->row = row;
    double seconds = 0;
    const SkipReason reason = read_row(pass, &seconds);
    all[reading->rows++] = reason == KEPT ? seconds : 0;
    if (reason == KEPT) {
        reading->used++;
    } else {
        SkippedRows *skipped = &reading->skipped[reason];
        if (skipped->count++ < LINES_KEPT)
            skipped->lines[skipped->count - 1] = row->line;
    }
    return true;
}

bool reading_make(Reading *reading, const Input *input, Plan plan, Error *error)
{
    reading_free(reading);
    reading->plan = plan;
    const RowSource *source = &input->layout->preview->source;
    return source->each(source, on_row, &(Pass){input, reading, NULL}, error);
}

void reading_free(Reading *reading)
{
    free(reading->seconds);
    *reading = (Reading){0};
}
