/*
 * A probe log has a column of states and a column of times, and no outage's length.
 *
 *     time               url         success   duration_ms   message
 *     2025-04-03 10:00   a.example   true      41            fine
 *     2025-04-03 10:01   a.example   false     5000          no answer
 *
 * Up and down are states under any name. True, 1 and 200 need a name such as 'success', or no
 * header. 'duration_ms' is the probe's own time, because a good probe has a short one too.
 *
 * If the probes of two targets run together, one that is up and one that is down look like a single
 * target that flaps. So a column that may tell targets apart, but is not known to, is a refusal.
 */
#include "sim/history/input.h"

#include <math.h>
#include <string.h>

static const double COUNTER_ERROR = 0.05;

static const char ADDRESS[] =
    "^((\\w+:/)?/\\S*|([\\w.-]+\\.[a-z][\\w-]*|\\d+(\\.\\d+){3})([:/]\\S*)?)$";

State probe_state(const Input *in, const Row *row)
{
    const char *cell = row_cell(row, in->status);
    for (size_t i = 0; i < in->options->up_count; i++)
        if (g_ascii_strcasecmp(cell, in->options->ups[i]) == 0)
            return STATE_UP;
    const State state = state_of(cell, in->notation);
    if (in->options->up_count > 0)
        return state == STATE_PAUSED || state == STATE_BLANK ? state : STATE_DOWN;
    /* For Nagios, a service with a warning still answers. */
    return in->source.is_nagios && cell_in(cell, "warning") ? STATE_UP : state;
}

static bool is_up(const Input *in, const Row *row)
{
    return probe_state(in, row) == STATE_UP;
}

/* Takes the column for the status. Returns how sure that is, or 0 if it holds no states. */
static int try_status(Input *in, size_t index)
{
    const Column *column = &in->columns[index];
    const Topic topic = column->meaning.topic;
    in->status = index;
    in->notation = IN_WORDS;
    for (Notation notation = IN_FLAGS; notation <= IN_HTTP; notation++)
        if (column->states[notation] > column->states[in->notation])
            in->notation = notation;
    const bool has_ups = in->options->up_count > 0;
    /* An 'error' may also hold flags or HTTP statuses. */
    if (column->meaning.mentions[TOPIC_ERROR] && !column->meaning.is_decoy && !has_ups &&
        in->notation == IN_WORDS)
        in->notation = IN_ERRORS;
    const int by_name = topic == TOPIC_UP ? 3 : topic == TOPIC_STATUS ? 2 : topic == TOPIC_DOWN;
    for (const Row *row = in->rows; row < in->end && (has_ups || in->notation == IN_ERRORS); row++)
        if (is_up(in, row))
            return 1 + has_ups * by_name;
    if (has_ups || in->notation == IN_ERRORS || topic == TOPIC_SEVERITY ||
        (column->is_sparse && in->notation != IN_HTTP))
        return 0;
    /* Under a state's name, a quarter will do: the others may be words such as "degraded". */
    const double least = by_name > 0 ? 0.25 : in->notation == IN_WORDS ? 0.5 : NEARLY_ALL;
    const bool is_known =
        (by_name > 0 || in->notation == IN_WORDS || in->is_plain) &&
        (double)column->states[in->notation] >= least * (double)MAX(column->filled, 1);
    return is_known ? 2 + 2 * by_name + (in->notation == IN_WORDS) : 0;
}

/* Leaves `status` at NO_COLUMN if there is none. Returns another with as good a claim, or that. */
static size_t find_status(Input *in)
{
    size_t status = NO_COLUMN;
    size_t rival = NO_COLUMN;
    int best = 0;
    guint best_states = 0;
    for (size_t c = 0; c < in->column_count; c++) {
        const int rank = try_status(in, c);
        guint states = 0; /* a hash of them */
        for (const Row *row = in->rows; row < in->end && rank >= best; row++)
            states = states * 31 + is_up(in, row);
        /* With no header, what follows the state is a message, such as "timeout". */
        if (rank > best || (rank > 0 && rank == best && states != best_states && !in->is_plain))
            rival = rank == best ? c : NO_COLUMN;
        best_states = rank > best ? states : best_states;
        status = rank > best ? c : status;
        best = MAX(best, rank);
    }
    in->status = status;
    if (status != NO_COLUMN)
        try_status(in, status);
    return rival;
}

/* Among those named as times: the first whole timestamp that is no decoy, or else a date. */
static size_t find_time(const Input *in)
{
    size_t time = NO_COLUMN;
    int best = 0;
    for (size_t c = 0; c < in->column_count; c++) {
        const Column *column = &in->columns[c];
        const Meaning *meaning = &column->meaning;
        const bool is_named =
            meaning->mentions[TOPIC_TIME] || meaning->rank[ROLE_START] > 0 || !*column->name;
        const int rank =
            1 + !MOSTLY(column, numbers) + 2 * !meaning->is_decoy + 4 * !column->is_date;
        if (is_named && column->is_dated && !column->is_sparse && rank > best) {
            best = rank;
            time = c;
        }
    }
    return time;
}

/* NaN if the row has none. Bare numbers in no known unit count as seconds. */
static double length_of(const Row *row, const Plan *plan)
{
    Duration duration;
    if (plan->method != BY_DURATION)
        return layout_gap(row, plan->start.clock == NO_COLUMN ? plan->start.column : NO_COLUMN, row,
                          plan->end.column);
    const double unit = plan->unit > 0 ? plan->unit : 1;
    return duration_parse(row_cell(row, *plan->parts.at), unit, DECIMAL_POINT, &duration)
               ? duration.seconds
               : (double)NAN;
}

/* Whether it is the downtime so far, which rises with the time while a target is down. */
static bool is_counter(const Input *in, const Plan *plan, size_t time, bool has_unit)
{
    const size_t target = in->targets.count > 0 ? in->targets.at[in->targets.count - 1] : NO_COLUMN;
    int votes = 0;
    for (const Row *row = in->rows + 1; row < in->end; row++) {
        const Row *before = row - 1;
        while (before > in->rows && strcmp(row_cell(before, target), row_cell(row, target)) != 0)
            before--;
        const double gap = layout_gap(before, time, row, time);
        const double rise = length_of(row, plan) - length_of(before, plan);
        if (!is_up(in, row) && !is_up(in, before) && gap != 0)
            votes += (has_unit ? fabs(rise / gap - 1) < COUNTER_ERROR : rise * gap > 0) ? 1 : -1;
    }
    return votes > 0;
}

/* Lengths are latencies if good probes mostly have brief ones too. Some monitors only write 0. */
static bool gives_outages(const Input *in, const Plan *plan, size_t time)
{
    const bool is_duration = plan->method == BY_DURATION;
    const Column *column = &in->columns[is_duration ? *plan->parts.at : plan->start.column];
    const bool has_unit = !is_duration || plan->unit > 0 || column->has_units;
    /* A list of outages may have an empty 'error' too. */
    const double brief = in->notation == IN_ERRORS ? 1 : SECONDS_PER_MINUTE;
    bool has_ups = false;
    int votes = 0;
    for (const Row *row = in->rows; row < in->end; row++) {
        const double length = length_of(row, plan);
        has_ups |= is_up(in, row);
        if (is_up(in, row) && (length > 0 || (length == 0 && !is_duration)))
            votes += length < brief || !has_unit ? 1 : -1;
    }
    const bool is_latency = votes > 0 && column->meaning.topic != TOPIC_DOWN;
    return !has_ups ||
           !(is_latency ||
             (is_duration && (column->largest == 0 || is_counter(in, plan, time, has_unit))));
}

/* How a column's values go with the states. */
typedef struct {
    size_t distinct;
    bool repeats;
    bool has_ups;     /* it is filled in good probes, which an error is not */
    bool is_mixed;    /* one value is seen both up and down, which no message is */
    bool takes_turns; /* the values come round in a fixed order, as a monitor's targets do */
} Values;

static Values survey(const Input *in, size_t column)
{
    enum { SEEN_UP = 1, SEEN_DOWN = 2, SEEN_BOTH = 3 };
    g_autoptr(GHashTable) states = g_hash_table_new(g_str_hash, g_str_equal);
    Values values = {0};
    unsigned all = 0;
    for (const Row *row = in->rows; row < in->end; row++) {
        if (!*row_cell(row, column) || layout_is_decoration(in, row))
            continue;
        const unsigned seen = GPOINTER_TO_UINT(g_hash_table_lookup(states, row->cells[column])) |
                              (is_up(in, row) ? SEEN_UP : SEEN_DOWN);
        values.repeats |= !g_hash_table_insert(states, row->cells[column], GUINT_TO_POINTER(seen));
        values.is_mixed |= seen == SEEN_BOTH;
        all |= seen;
    }
    values.has_ups = all & SEEN_UP;
    values.distinct = g_hash_table_size(states);
    double same = 0;
    for (const Row *row = in->rows + values.distinct; row < in->end; row++)
        same += strcmp(row_cell(row, column), row_cell(row - values.distinct, column)) == 0;
    const double later_rows = (double)(in->end - in->rows) - (double)values.distinct;
    values.takes_turns = later_rows >= (double)values.distinct && same >= NEARLY_ALL * later_rows;
    /* A long log may begin with no failure at all, and then only the order shows. */
    values.is_mixed |= all == SEEN_UP && values.takes_turns && values.distinct > 1;
    return values;
}

bool refuse_as_target(const Input *in, size_t column)
{
    return refuse(in, "%s (%.60s) may tell targets apart; name it in --target-column, or none",
                  in->columns[column].label, in->columns[column].sample);
}

/* Values that keep to one state are targets that never change, or else messages or sizes. */
static bool may_be_targets(const Input *in, size_t c, Values values, bool has_named)
{
    if (values.distinct < 2 || !values.repeats || !values.has_ups)
        return false;
    if (has_named || in->columns[c].durations > 0)
        return values.takes_turns && !(has_named && values.is_mixed);
    /* In a line with no header, a name comes before the state, and a message after it. */
    return values.is_mixed || !in->is_plain || c < in->status ||
           (values.takes_turns && values.distinct > 2);
}

/* Where no name tells, addresses are targets, and so are names in a file with no header. */
static bool find_other_targets(Input *in)
{
    const bool has_named = in->targets.count > 0;
    size_t doubtful = NO_COLUMN;
    for (size_t c = 0; c < in->column_count; c++) {
        const Column *column = &in->columns[c];
        if (c == in->status || column->meaning.topic != TOPIC_NONE || column->is_sparse ||
            MOSTLY(column, stamps) ||
            MAX(column->states[IN_FLAGS], column->states[IN_HTTP]) == column->filled)
            continue;
        const Values values = survey(in, c);
        const bool is_text = !has_named && column->durations == 0;
        const bool is_address =
            g_regex_match_simple(ADDRESS, column->sample, G_REGEX_CASELESS | G_REGEX_RAW, 0);
        if (is_text && (is_address || (in->is_plain && values.is_mixed)))
            column_list_add(&in->targets, c);
        else if (may_be_targets(in, c, values, has_named))
            doubtful = MIN(doubtful, c);
        else if (is_text && values.distinct == 1 && (!in->is_plain || c < in->status))
            column_list_add(&in->watched, c);
    }
    const bool has_found = !has_named && in->targets.count > 0;
    in->watched.count = has_found ? 0 : in->watched.count;
    return has_found || doubtful == NO_COLUMN || refuse_as_target(in, doubtful);
}

bool probe_columns_choose(Input *in)
{
    const HistoryOptions *options = in->options;
    if (options->duration_column || options->start_column || options->end_column)
        return true;
    const bool is_asked = history_options_name_probes(options);
    size_t time = find_time(in);
    const size_t rival = options->status_column ? NO_COLUMN : find_status(in);
    if ((options->time_column &&
         !layout_column(in, "--time-column", options->time_column, &time)) ||
        (options->status_column &&
         !layout_column(in, "--status-column", options->status_column, &in->status)))
        return false;
    if (in->status == NO_COLUMN)
        return !is_asked || refuse_listing(in, "name --status-column, and its good state with --up",
                                           "no column holds good and failed states");
    try_status(in, in->status);
    /* All count: Nagios checks each service of each host. But 'check_id' may number the rows. */
    for (size_t c = 0; c < in->column_count; c++)
        if (in->columns[c].meaning.topic == TOPIC_TARGET && c != in->status && c != time &&
            in->columns[c].filled > 0 &&
            (!in->columns[c].meaning.is_decoy || survey(in, c).repeats))
            column_list_add(&in->targets, c);
    for (size_t i = 0; !is_asked && i < in->plan_count; i++) {
        if (gives_outages(in, &in->plans[i], time)) {
            in->status = NO_COLUMN;
            return true;
        }
    }
    if (time == NO_COLUMN)
        return refuse_listing(in, "write times like 2025-01-14 09:05:00, or name --time-column",
                              "found no dates for the probes");
    if (rival != NO_COLUMN)
        return refuse(in, "%s and %s differ; name one with --status-column",
                      in->columns[in->status].label, in->columns[rival].label);
    in->plans[0] = (Plan){BY_PROBES, .start.column = time};
    in->plan_count = 1;
    if (!options->target_column)
        return find_other_targets(in);
    in->targets.count = 0;
    return cell_in(options->target_column, "none") ||
           layout_columns(in, "--target-column", options->target_column, &in->targets);
}
