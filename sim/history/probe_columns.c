/*
 * A probe log has a column of states and a column of times, and no outage's length.
 *
 *     time               url         success   duration_ms   message
 *     2025-04-03 10:00   a.example   true      41            fine
 *     2025-04-03 10:01   a.example   false     5000          no answer
 *
 * Up and down are states under any name. True, 1 and 200 need a name such as 'success', or no
 * header. 'duration_ms' is the probe's own time, because a good probe has a short one too.
 */
#include "sim/history/columns.h"

#include "sim/history/cells/duration.h"

#include <math.h>
#include <string.h>

State probe_state(const Layout *layout, const Choice *choice, const Row *row)
{
    const HistoryOptions *options = layout->options;
    const char *cell = row_cell(row, choice->status);
    for (size_t i = 0; i < options->up_count; i++)
        if (g_ascii_strcasecmp(cell, options->ups[i]) == 0)
            return STATE_UP;
    const State state = state_of(cell, choice->notation);
    if (options->up_count > 0)
        return state == STATE_PAUSED || state == STATE_BLANK ? state : STATE_DOWN;
    return layout->source->also_up && cell_in(cell, layout->source->also_up) ? STATE_UP : state;
}

static void set_status(Choice *choice, const Layout *layout, size_t index)
{
    const Column *column = &layout->columns[index];
    choice->status = index;
    choice->notation = IN_WORDS;
    for (Notation notation = IN_FLAGS; notation <= IN_HTTP; notation++)
        if (column->states[notation] > column->states[choice->notation])
            choice->notation = notation;
    /* An 'error' of true and false is a flag, even if a cell is missing. */
    if (column->meaning.mentions[TOPIC_ERROR] && !column->meaning.is_decoy &&
        layout->options->up_count == 0 &&
        (choice->notation != IN_FLAGS || !column_mostly(column, column->states[IN_FLAGS])) &&
        column->no_outages == 0)
        choice->notation = IN_ERRORS;
}

static bool is_up(const Layout *layout, const Choice *choice, const Row *row)
{
    return probe_state(layout, choice, row) == STATE_UP;
}

/* 0 if the chosen column holds no states, and higher when its name is surer. */
static int status_rank(const Layout *layout, const Choice *choice)
{
    const Column *column = &layout->columns[choice->status];
    const Notation notation = choice->notation;
    const Topic topic = column->meaning.topic;
    const int by_name = topic == TOPIC_UP ? 3 : topic == TOPIC_STATUS ? 2 : topic == TOPIC_DOWN;
    if (layout->options->up_count > 0 || notation == IN_ERRORS) {
        const Row *row = layout->rows;
        while (row < layout->end && !is_up(layout, choice, row))
            row++;
        return row == layout->end ? 0 : notation == IN_ERRORS ? 1 : 2 + by_name;
    }
    const size_t states = column->states[notation];
    /* Under a state's name, a quarter will do: the others may be words such as "degraded". */
    const bool is_known =
        by_name > 0 ? states * 4 >= column->filled
        : notation == IN_WORDS
            ? column_mostly(column, states)
            : layout->is_plain && (double)states >= NEARLY_ALL * (double)column->filled;
    if (states == 0 || !is_known || topic == TOPIC_SEVERITY ||
        (column->is_sparse && notation != IN_HTTP))
        return 0;
    return notation == IN_WORDS && topic == TOPIC_DOWN ? 2
                                                       : 2 + 2 * by_name + (notation == IN_WORDS);
}

/* Returns another column with as good a claim and other states, or NO_COLUMN. */
static size_t find_status(Choice *choice, const Layout *layout)
{
    size_t rival = NO_COLUMN;
    int best = 0;
    Choice other;
    for (size_t c = 0; c < layout->column_count; c++) {
        set_status(&other, layout, c);
        const int rank = status_rank(layout, &other);
        for (const Row *row = layout->rows; rank > 0 && rank == best && row < layout->end; row++)
            if (is_up(layout, choice, row) != is_up(layout, &other, row) &&
                probe_state(layout, &other, row) != STATE_UNKNOWN)
                rival = c;
        if (rank > best) {
            best = rank;
            rival = NO_COLUMN;
            set_status(choice, layout, c);
        }
    }
    return rival;
}

/* Among those named as times: the first whole timestamp that is no decoy and no end, or a date. */
static size_t find_time(const Layout *layout)
{
    size_t time = NO_COLUMN;
    int best = 0;
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        const Meaning *meaning = &column->meaning;
        const bool is_named =
            meaning->mentions[TOPIC_TIME] || meaning->rank[ROLE_START] > 0 || !*column->name;
        const int rank = 1 + !column_mostly(column, column->numbers) +
                         2 * (meaning->rank[ROLE_END] <= meaning->rank[ROLE_START]) +
                         4 * !meaning->is_decoy + 8 * !column_is_date(column);
        if (is_named && column_is_dated(column) && !column->is_sparse && rank > best) {
            best = rank;
            time = c;
        }
    }
    return time;
}

/* NaN if the row has none. Bare numbers in no known unit count as seconds. */
static double length_of(const Row *row, const Plan *plan)
{
    if (plan->method != BY_DURATION)
        return plan->start.clock == NO_COLUMN
                   ? layout_gap(row, plan->start.column, row, plan->end.column)
                   : (double)NAN;
    Duration duration;
    return duration_parse(row_cell(row, *plan->parts.columns), plan->unit > 0 ? plan->unit : 1,
                          DECIMAL_POINT, &duration)
               ? duration.seconds
               : (double)NAN;
}

/* The row before it that has the same cells in every column named as a target, or NULL. */
static const Row *previous_probe(const Layout *layout, const Row *row)
{
    for (const Row *other = row; other-- > layout->rows;) {
        size_t c = 0;
        while (c < row->extent && (layout->columns[c].meaning.topic != TOPIC_TARGET ||
                                   strcmp(row->cells[c], row_cell(other, c)) == 0))
            c++;
        if (c == row->extent)
            return other;
    }
    return NULL;
}

/* Whether a duration is the downtime so far: it mostly rises with the time while a target is down.
 */
static bool is_counter(const Layout *layout, const Choice *choice, const Plan *plan, size_t time)
{
    static const double STEP_ERROR = 0.05;
    const bool has_unit = plan->unit > 0 || layout->columns[*plan->parts.columns].spelled > 0;
    int votes = 0;
    for (const Row *row = layout->rows; row < layout->end; row++) {
        const Row *before = is_up(layout, choice, row) ? NULL : previous_probe(layout, row);
        if (before && !is_up(layout, choice, before)) {
            const double gap = layout_gap(before, time, row, time);
            const double rise = length_of(row, plan) - length_of(before, plan);
            votes +=
                (has_unit ? fabs(rise - gap) < STEP_ERROR * fabs(gap) : rise * gap > 0) ? 1 : -1;
        }
    }
    return votes > 0;
}

/* Lengths are latencies if good probes mostly have brief ones too. Some monitors only write 0. */
static bool gives_outages(const Layout *layout, const Choice *choice, const Plan *plan, size_t time)
{
    const bool is_duration = plan->method == BY_DURATION;
    const Column *column =
        &layout->columns[is_duration ? *plan->parts.columns : plan->start.column];
    /* A list of outages may have an empty 'error' too. */
    double brief = choice->notation == IN_ERRORS ? 1 : SECONDS_PER_MINUTE;
    if (is_duration && plan->unit == 0 && column->spelled == 0)
        brief = HUGE_VAL;
    bool has_lengths = !is_duration;
    bool has_ups = false;
    int votes = 0;
    for (const Row *row = layout->rows; row < layout->end; row++) {
        const double length = length_of(row, plan);
        has_lengths |= length > 0;
        has_ups |= is_up(layout, choice, row);
        if (is_up(layout, choice, row) && (length > 0 || (length == 0 && !is_duration)))
            votes += length < brief ? 1 : -1;
    }
    const bool is_latency = votes > 0 && column->meaning.topic != TOPIC_DOWN;
    return !has_ups ||
           (has_lengths && !is_latency && !(is_duration && is_counter(layout, choice, plan, time)));
}

bool probe_columns_choose(Choice *choice, const Layout *layout, Error *error)
{
    const HistoryOptions *options = layout->options;
    if (options->duration_column || options->start_column || options->end_column)
        return true;
    const bool is_asked = history_options_name_probes(options);
    size_t time = find_time(layout);
    size_t status = NO_COLUMN;
    if ((options->time_column &&
         !layout_column(layout, "--time-column", options->time_column, &time, error)) ||
        (options->status_column &&
         !layout_column(layout, "--status-column", options->status_column, &status, error)))
        return false;
    if (status != NO_COLUMN)
        set_status(choice, layout, status);
    const size_t rival = status == NO_COLUMN ? find_status(choice, layout) : NO_COLUMN;
    if (choice->status == NO_COLUMN)
        return !is_asked ||
               layout_refuse(layout, error, "name --status-column, and its good state with --up",
                             "no column holds %s",
                             options->up_count > 0 ? "the state that --up names" : "states");
    for (size_t i = 0; !is_asked && i < choice->plan_count; i++) {
        if (gives_outages(layout, choice, &choice->plans[i], time) ||
            (choice->notation == IN_ERRORS && time == NO_COLUMN)) {
            choice->status = NO_COLUMN;
            return true;
        }
    }
    if (time == NO_COLUMN)
        return layout_refuse(layout, error,
                             "write times like 2025-01-14 09:05:00, or name --time-column",
                             "found no dates for the probes");
    if (rival != NO_COLUMN)
        return fail_input(error, "%s and %s hold different states; name one with --status-column",
                          layout->columns[choice->status].label, layout->columns[rival].label);
    choice->plans[0] = (Plan){BY_PROBES, .start.column = time};
    choice->plan_count = 1;
    return targets_choose(choice, layout, error);
}
