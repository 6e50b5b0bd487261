/*
 * A probe log has a column of states and a column of times, and no outage's length.
 *
 *     time               url         success   duration_ms   message
 *     2025-04-03 10:00   a.example   true      41            fine
 *     2025-04-03 10:01   a.example   false     5000          no answer
 *
 * Up and down are states under any name. True, 1 and 200 need a name such as 'success', or no
 * header. 'duration_ms' is the probe's own time, because a good probe has a short one too. 'url' is
 * a target by its name; 'message' is none, because it follows the state.
 */
#include "sim/history/probe_columns.h"

#include "sim/history/duration.h"
#include "sim/history/refusal.h"
#include "sim/history/timestamp.h"

#include <math.h>
#include <string.h>

State probe_state(Span cell, Notation notation, const HistoryOptions *options)
{
    for (size_t i = 0; i < options->up_count; i++)
        if (span_equal(cell, span_trim(span_of(options->ups[i]))))
            return STATE_UP;
    const State state = state_of(cell, notation);
    return options->up_count == 0 || state == STATE_PAUSED || state == STATE_BLANK ? state
                                                                                   : STATE_DOWN;
}

static Notation notation_of(const Column *column)
{
    Notation best = IN_WORDS;
    for (Notation notation = IN_FLAGS; notation < NOTATIONS; notation++)
        if (column->states[notation] > column->states[best])
            best = notation;
    return best;
}

static size_t count_said_up(const Layout *layout, size_t column, const HistoryOptions *options)
{
    size_t count = 0;
    for (const Row *row = layout_rows(layout); row < layout_rows_end(layout); row++)
        count += probe_state(row_cell(row, column), IN_WORDS, options) == STATE_UP;
    return count;
}

/* 0 if the column holds no states, and higher when surer. */
static int status_rank(const Layout *layout, size_t index, const HistoryOptions *options)
{
    const Column *column = &layout->columns[index];
    const Notation notation = notation_of(column);
    const Topic topic = column->meaning.topic;
    const int by_name = topic == TOPIC_UP ? 3 : topic == TOPIC_STATUS ? 2 : topic == TOPIC_DOWN;
    if (options->up_count > 0)
        return count_said_up(layout, index, options) > 0 ? 1 + by_name : 0;
    const size_t states = column->states[notation];
    const bool is_known = by_name > 0 ? states * 4 >= column->filled
                          : notation == IN_WORDS
                              ? column_mostly(column, states)
                              : column->name.length == 0 && states * 10 >= column->filled * 9;
    if (states == 0 || !is_known || topic == TOPIC_SEVERITY ||
        (column->is_sparse && notation != IN_HTTP))
        return 0;
    return notation == IN_WORDS && topic == TOPIC_DOWN ? 1
                                                       : 1 + 2 * by_name + (notation == IN_WORDS);
}

static State state_at(const Layout *layout, const Row *row, size_t column,
                      const HistoryOptions *options)
{
    return probe_state(row_cell(row, column), notation_of(&layout->columns[column]), options);
}

static bool states_differ(const Layout *layout, size_t left, size_t right,
                          const HistoryOptions *options)
{
    for (const Row *row = layout_rows(layout); row < layout_rows_end(layout); row++)
        if ((state_at(layout, row, left, options) == STATE_UP) !=
            (state_at(layout, row, right, options) == STATE_UP))
            return true;
    return false;
}

/* `rival` is another column with as good a claim and other states. Either may be NO_COLUMN. */
static size_t find_status(const Layout *layout, const HistoryOptions *options, size_t *rival)
{
    size_t status = NO_COLUMN;
    int best = 0;
    for (size_t c = 0; c < layout->column_count; c++) {
        const int rank = status_rank(layout, c, options);
        if (rank > best) {
            best = rank;
            status = c;
            *rival = NO_COLUMN;
        } else if (rank > 0 && rank == best && states_differ(layout, status, c, options)) {
            *rival = c;
        }
    }
    return status;
}

/* The first whole timestamp that is no end and no decoy, else a date with any time of day. */
static size_t find_time(const Layout *layout)
{
    size_t time = NO_COLUMN;
    int best = 0;
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        const Meaning *meaning = &column->meaning;
        const bool is_dated = column_mostly(column, column->stamps) && !column_is_clock(column);
        const bool is_serial =
            meaning->topic == TOPIC_TIME && column_mostly(column, column->serials);
        const bool is_number = column_mostly(column, column->numbers);
        const int rank = 1 + (!is_number || meaning->topic == TOPIC_TIME) +
                         2 * (meaning->rank[ROLE_END] <= meaning->rank[ROLE_START]) +
                         4 * !meaning->is_decoy + 8 * !column_is_date(column);
        if ((is_dated || is_serial) && !column->is_sparse && rank > best) {
            best = rank;
            time = c;
        }
    }
    return time;
}

/* Above zero, and under a minute or in no known unit. */
static bool is_brief(const Row *row, const Plan *plan)
{
    if (plan->duration == NO_COLUMN) {
        Timestamp start;
        Timestamp end;
        return plan->start.clock == NO_COLUMN &&
               timestamp_parse(row_cell(row, plan->start.column), DAY_FIRST, &start) &&
               timestamp_parse(row_cell(row, plan->end.column), DAY_FIRST, &end) && end.has_time &&
               fabs(timestamp_between(&start, &end)) < SECONDS_PER_MINUTE;
    }
    Duration duration;
    return duration_parse(row_cell(row, plan->duration), 1, DECIMAL_POINT, &duration) &&
           duration.seconds > 0 &&
           duration.seconds * (duration.is_bare ? plan->unit : 1) < SECONDS_PER_MINUTE;
}

/* Whether the plan gives latencies: good probes have a brief one too, and it is no "downtime". */
static bool times_the_probe(const Layout *layout, const Plan *plan, size_t status,
                            const HistoryOptions *options)
{
    size_t ups = 0;
    size_t timed = 0;
    for (const Row *row = layout_rows(layout); row < layout_rows_end(layout); row++) {
        const bool is_up = state_at(layout, row, status, options) == STATE_UP;
        ups += is_up;
        timed += is_up && is_brief(row, plan);
    }
    return timed * 2 > ups && layout->columns[plan->column].meaning.topic != TOPIC_DOWN;
}

/* Whether the durations are the downtime so far: they keep pace with the time while probes fail. */
static bool counts_up(const Layout *layout, const Plan *plan, size_t status, size_t time,
                      const HistoryOptions *options)
{
    size_t pairs = 0;
    size_t in_step = 0;
    for (const Row *row = layout_rows(layout) + 1; row < layout_rows_end(layout); row++) {
        Duration above;
        Duration own;
        if (state_at(layout, row - 1, status, options) != STATE_DOWN ||
            state_at(layout, row, status, options) != STATE_DOWN ||
            !duration_parse(row_cell(row - 1, plan->duration), plan->unit, DECIMAL_POINT, &above) ||
            !duration_parse(row_cell(row, plan->duration), plan->unit, DECIMAL_POINT, &own))
            continue;
        const double gap = layout_gap(row, time);
        pairs++;
        in_step += fabs(own.seconds - above.seconds - gap) < fabs(gap) / 20;
    }
    return in_step * 2 > pairs;
}

typedef struct {
    bool repeats, varies;
    bool is_mixed; /* some value is seen both up and down, which no message is */
} Values;

static Values survey(const Layout *layout, size_t column, size_t status,
                     const HistoryOptions *options)
{
    Values values = {0};
    const Row *rows = layout_rows(layout);
    for (const Row *row = rows + 1; row < layout_rows_end(layout); row++) {
        const Span cell = row_cell(row, column);
        const Row *same = row;
        while (same > rows && !span_equal(cell, row_cell(same - 1, column)))
            same--;
        if (cell.length == 0 || layout_is_decoration(layout, row))
            continue;
        values.varies |= same == rows;
        values.repeats |= same > rows;
        values.is_mixed |=
            same > rows && (state_at(layout, row, status, options) == STATE_UP) !=
                               (state_at(layout, same - 1, status, options) == STATE_UP);
    }
    return values;
}

/* A URL, a host name or an IP address. */
static bool is_address(Span cell)
{
    return !memchr(cell.start, ' ', cell.length) &&
           (memchr(cell.start, '.', cell.length) || memchr(cell.start, '/', cell.length));
}

/* Every column that is named as a target counts: Nagios checks each service of each host. */
static bool find_targets(Plan *plan, const Layout *layout, const HistoryOptions *options,
                         Error *error)
{
    ColumnList unnamed = {0};
    size_t doubtful = NO_COLUMN;
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        const bool is_named = column->meaning.topic == TOPIC_TARGET;
        const bool is_text = !column_mostly(column, column->durations) &&
                             !column_mostly(column, column->stamps) &&
                             !column_mostly(column, column->states[IN_FLAGS]);
        if (c == plan->status || c == plan->start.column || column->filled == 0 ||
            (!is_named && (!is_text || column->is_sparse || column->meaning.topic != TOPIC_NONE)))
            continue;
        const Values values = survey(layout, c, plan->status, options);
        if (is_named && (is_text || values.repeats))
            column_list_add(&plan->targets, c);
        else if (is_text && (is_address(column->sample) || (values.is_mixed && !layout->header)))
            column_list_add(&unnamed, c);
        else if (is_text && values.is_mixed && values.varies && doubtful == NO_COLUMN)
            doubtful = c;
    }
    if (plan->targets.count == 0)
        plan->targets = unnamed;
    return plan->targets.count > 0 || doubtful == NO_COLUMN ||
           fail_input(error,
                      "%s (%.*s) may tell several targets apart; name it with --target-column, or "
                      "write --target-column none",
                      layout_label(layout, doubtful).text,
                      SPAN_ARGS(layout->columns[doubtful].sample));
}

static bool choose_targets(Plan *plan, const Layout *layout, const HistoryOptions *options,
                           Error *error)
{
    if (!options->target_column)
        return find_targets(plan, layout, options, error);
    return span_in(span_of(options->target_column), "none") ||
           layout_columns(layout, "--target-column", options->target_column, &plan->targets, error);
}

static bool has_outage_lengths(const Choice *choice, const Layout *layout, size_t status,
                               size_t time, const HistoryOptions *options)
{
    if (choice->intervals.count > 0 &&
        !times_the_probe(layout, choice->intervals.plans, status, options))
        return true;
    for (size_t i = 0; i < choice->durations.count; i++)
        if (!times_the_probe(layout, &choice->durations.plans[i], status, options) &&
            !counts_up(layout, &choice->durations.plans[i], status, time, options))
            return true;
    return false;
}

bool probe_columns_choose(Choice *choice, const Layout *layout, const HistoryOptions *options,
                          Error *error)
{
    if (options->duration_column || options->start_column || options->end_column)
        return true;
    const bool is_asked = history_options_name_probes(options);
    size_t rival = NO_COLUMN;
    size_t time = find_time(layout);
    size_t status = options->status_column ? NO_COLUMN : find_status(layout, options, &rival);
    if ((options->time_column &&
         !layout_column(layout, "--time-column", span_of(options->time_column), &time, error)) ||
        (options->status_column && !layout_column(layout, "--status-column",
                                                  span_of(options->status_column), &status, error)))
        return false;
    if (status == NO_COLUMN && options->up_count > 0)
        return refuse_columns(layout, "no column holds the state that --up names",
                              "correct it, or name --status-column", error);
    if (status == NO_COLUMN)
        return !is_asked || refuse_columns(layout, "no column holds states such as up and down",
                                           "name --status-column and --up", error);
    if (!is_asked && has_outage_lengths(choice, layout, status, time, options))
        return true;
    if (time == NO_COLUMN)
        return refuse_unreadable_time(layout, error) &&
               refuse_columns(
                   layout, "found no dates for the probes",
                   "add them, or name --time-column if one holds a spreadsheet's day numbers",
                   error);
    if (rival != NO_COLUMN)
        return fail_input(error, "%s and %s hold different states; name one with --status-column",
                          layout_label(layout, status).text, layout_label(layout, rival).text);
    Plan plan = {.is_probe_log = true,
                 .duration = NO_COLUMN,
                 .start = plan_moment(layout, time, ROLE_START),
                 .status = status,
                 .notation = notation_of(&layout->columns[status])};
    if (!choose_targets(&plan, layout, options, error))
        return false;
    choice->durations.count = 0;
    choice->intervals = (Candidates){{plan}, 1};
    return true;
}
