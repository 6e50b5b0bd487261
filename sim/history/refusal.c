#include "sim/history/refusal.h"

#include "common/report/quote.h"

#include <math.h>

bool refuse_columns(const Layout *layout, const char *cause, const char *remedy, Error *error)
{
    g_autoptr(GString) columns = g_string_new("");
    layout_list(columns, layout, true);
    error_set(error, ERROR_INPUT, "%s; the file has %.700s; %s", cause, columns->str, remedy);
    return false;
}

/* It has the digits of a date, and a colon, a bracket or a name that suggests a moment. */
static bool looks_like_time(const Column *column)
{
    size_t digits = 0;
    bool has_colon = false;
    const char *text = column->sample.start;
    for (size_t i = 0; i < column->sample.length; i++) {
        digits += is_digit(text[i]);
        has_colon |= i > 0 && text[i] == ':' && is_digit(text[i - 1]);
    }
    const Meaning *meaning = &column->meaning;
    const bool is_named =
        meaning->topic == TOPIC_TIME || meaning->rank[ROLE_START] + meaning->rank[ROLE_END] > 0;
    return digits >= 4 && column->sample.length < 60 && !meaning->is_decoy &&
           (is_named || *text == '[' || (has_colon && meaning->topic == TOPIC_NONE));
}

bool refuse_unreadable_time(const Layout *layout, Error *error)
{
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        if (!column_mostly(column, column->stamps) && !column_mostly(column, column->durations) &&
            looks_like_time(column))
            return fail_input(error,
                              "cannot read '%.*s' in %s as a time; write times like 2025-01-14 "
                              "09:05:00, in a column of their own",
                              SPAN_ARGS(column->unreadable), layout_label(layout, c).text);
    }
    return true;
}

bool refuse_parts(const Layout *layout, const ColumnList *parts, Error *error)
{
    g_autoptr(GString) sum = g_string_new("");
    for (size_t i = 0; i < parts->count; i++)
        g_string_append_printf(sum, "%s%.*s", i > 0 ? "+" : "",
                               SPAN_ARGS(layout->columns[parts->columns[i]].name));
    g_autoptr(GString) cause = g_string_new("");
    g_string_append_printf(cause,
                           "the %s columns may be parts of one duration; name --duration-column ",
                           parts->count == 2 ? "two" : "several");
    quote_shell(cause, sum->str);
    refuse_columns(layout, cause->str, "name one column if it holds the whole", error);
    return false;
}

/* Evenly spaced rows are measurements, so their numbers are no outages' lengths. */
static bool is_sampled(const Layout *layout, size_t time)
{
    size_t gaps = 0;
    size_t even = 0;
    double last = 0;
    for (const Row *row = layout_rows(layout) + 1; row < layout_rows_end(layout); row++) {
        const double gap = fabs(layout_gap(row, time));
        if (gap > 0) {
            gaps += last > 0;
            even += fabs(gap - last) < gap / 10;
            last = gap;
        }
    }
    return even * 2 > gaps;
}

/* The options that could still give the right reading. */
static const char *remedy_for(const Layout *layout)
{
    size_t moments = 0;
    bool has_samples = false;
    bool has_numbers = false;
    bool has_states = false;
    for (size_t i = 0; i < layout->column_count; i++) {
        const Column *c = &layout->columns[i];
        const bool is_moment = column_mostly(c, c->stamps) && !column_is_clock(c);
        moments += is_moment && !column_is_date(c);
        has_samples |= is_moment && !column_is_date(c) && is_sampled(layout, i);
        has_numbers |= !is_moment && column_mostly(c, c->durations) && !c->meaning.is_decoy &&
                       !(column_is_time_of_day(c, layout) && layout->column_count > 2);
        has_states |= (c->filled > 0 && c->states[IN_FLAGS] == c->filled) ||
                      (c->meaning.topic == TOPIC_STATUS &&
                       !span_in(c->sample, "resolved closed completed done triggered"));
    }
    if (moments >= 2 && !has_samples)
        return "if two are an outage's start and end, name --start-column and --end-column";
    if (moments > 0 && has_states)
        return "if each row is a probe, name --status-column, and its good state with --up";
    if (has_numbers && !has_samples)
        return "only if one is each outage's length, name --duration-column and its --unit";
    return "a history needs each outage's length, its start and end, or each probe's time and "
           "state";
}

bool refuse_without_evidence(const Layout *layout, Error *error)
{
    if (!refuse_unreadable_time(layout, error))
        return false;
    const Column *clock = layout->columns;
    const Column *end = layout->columns + layout->column_count;
    while (clock < end && !column_is_time_of_day(clock, layout))
        clock++;
    g_autoptr(GString) cause = g_string_new("");
    if (clock < end)
        g_string_append_printf(cause, "no column holds durations: %.*s is a time of day",
                               SPAN_ARGS(clock->name.length > 0 ? clock->name : clock->sample));
    else
        g_string_append(cause, "found no durations, nor a start and an end, nor up and down");
    refuse_columns(layout, cause->str, remedy_for(layout), error);
    return false;
}
