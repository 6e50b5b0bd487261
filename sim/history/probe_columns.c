/*
 * A probe log has a column of states and a column of times, and no outage's length.
 *
 *     time               url         success   duration_ms   message
 *     2025-04-03 10:00   a.example   true      41            fine
 *     2025-04-03 10:01   a.example   false     5000          no answer
 *
 * Up and down are states under any name. True, 1 and 200 need a name such as 'success', or no
 * header. 'duration_ms' is the probe's own time, because a good probe has a short one too. 'url' is
 * a target by its name, and 'message' is none by its name.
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
    const bool is_known = by_name > 0 ? states * 4 >= column->filled
                          : notation == IN_WORDS
                              ? column_mostly(column, states)
                              : layout->is_plain && states * 10 >= column->filled * 9;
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

/*
 * Beside states, lengths may be no outages'. They are latencies if good probes have brief ones too,
 * and a counter if they rise with the time while a target is down. Some monitors only ever write 0.
 */
static bool gives_outages(const Layout *layout, const Choice *choice, const Plan *plan, size_t time)
{
    const Column *column =
        &layout->columns[plan->method == BY_DURATION ? *plan->parts.columns : plan->start.column];
    const bool lacks_unit = plan->method == BY_DURATION && plan->unit == 0 && column->spelled == 0;
    bool has_lengths = false;
    bool has_ups = false;
    int brief = 0; /* these two are the rows for, less the rows against */
    int rising = 0;
    for (const Row *row = layout->rows; row < layout->end; row++) {
        const double length = length_of(row, plan);
        const bool is_good = is_up(layout, choice, row);
        has_lengths |= length != 0 && (!isnan(length) || plan->method != BY_DURATION);
        has_ups |= is_good;
        if (is_good && (length > 0 || (length == 0 && plan->method != BY_DURATION)))
            brief += lacks_unit || length < SECONDS_PER_MINUTE ? 1 : -1;
        const Row *before =
            is_good || plan->method != BY_DURATION ? NULL : previous_probe(layout, row);
        if (before && !is_up(layout, choice, before)) {
            const double gap = layout_gap(before, time, row, time);
            const double rise = length - length_of(before, plan);
            rising += (lacks_unit ? rise * gap > 0 : fabs(rise - gap) < fabs(gap) / 20) ? 1 : -1;
        }
    }
    return !has_ups ||
           (has_lengths && rising <= 0 && (brief <= 0 || column->meaning.topic == TOPIC_DOWN));
}

/* How a column's values go with the states. */
typedef struct {
    size_t column;
    GHashTable *states; /* for each value, a bit for each state in which it was seen */
    unsigned seen;      /* the same for all values */
    bool repeats;
    bool is_mixed; /* some value is seen both up and down, which no message is */
} Values;

typedef struct {
    const Layout *layout;
    const Choice *choice;
    Values values[MOST_COLUMNS];
    size_t count;
} Survey;

enum { SEEN_UP = 1, SEEN_DOWN = 2, SEEN_BOTH = 3 };

/* Goes past the first rows until each column has varied: a file may hold its targets one by one. */
static bool survey_row(void *context, const Row *row, Error *error)
{
    (void)error;
    Survey *survey = context;
    if (row->line < survey->layout->rows->line || layout_is_decoration(survey->layout, row))
        return true;
    const unsigned state = is_up(survey->layout, survey->choice, row) ? SEEN_UP : SEEN_DOWN;
    bool goes_on = row->line < survey->layout->end[-1].line;
    for (Values *values = survey->values; values < survey->values + survey->count; values++) {
        const char *cell = row_cell(row, values->column);
        const unsigned before = GPOINTER_TO_UINT(g_hash_table_lookup(values->states, cell));
        const size_t distinct = g_hash_table_size(values->states);
        if (*cell && !(before & state) && distinct < PREVIEW_ROWS)
            g_hash_table_insert(values->states, g_strdup(cell), GUINT_TO_POINTER(before | state));
        values->seen |= *cell ? state : 0;
        values->repeats |= before != 0;
        values->is_mixed |= (before | state) == SEEN_BOTH;
        const bool is_clear = values->is_mixed && survey->layout->is_plain;
        goes_on |=
            !is_clear && (distinct < 2 || (values->seen != SEEN_BOTH && distinct < PREVIEW_ROWS));
    }
    return goes_on;
}

/* Whether the values mostly come round in a fixed order, as a monitor's targets do. */
static bool takes_turns(const Layout *layout, size_t column, size_t period)
{
    size_t same = 0;
    const size_t count = (size_t)(layout->end - layout->rows);
    for (size_t i = period; i < count; i++)
        same += strcmp(row_cell(&layout->rows[i], column),
                       row_cell(&layout->rows[i - period], column)) == 0;
    return count >= 2 * period && same * 10 >= (count - period) * 9;
}

static bool is_address(const char *cell)
{
    return g_regex_match_simple(
        "^(?:(?:\\w+:/)?/\\S*|(?:[\\w.-]+\\.[A-Za-z][\\w-]*|\\d+(?:\\.\\d+){3})(?:[:/]\\S*)?)$",
        cell, G_REGEX_RAW, 0);
}

/* Adds to the targets. Returns the first other column that may tell them apart, or NO_COLUMN. */
static size_t survey_targets(Choice *choice, const Layout *layout, size_t time)
{
    g_autofree Survey *survey = g_new(Survey, 1);
    survey->layout = layout;
    survey->choice = choice;
    survey->count = 0;
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        const bool is_other =
            c == choice->status || c == time || column->meaning.topic != TOPIC_NONE ||
            column->is_sparse || column_mostly(column, column->stamps) ||
            column->states[IN_FLAGS] == column->filled || column->states[IN_HTTP] == column->filled;
        if (!is_other && column->wholes == column->durations && column->meaning.unit == 0)
            survey->values[survey->count++] =
                (Values){c, .states = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    }
    if (survey->count > 0)
        layout->source->each(layout->source, survey_row, survey, &(Error){0});
    size_t doubtful = NO_COLUMN;
    for (const Values *values = survey->values; values < survey->values + survey->count; values++) {
        const size_t c = values->column;
        const Column *column = &layout->columns[c];
        const size_t distinct = g_hash_table_size(values->states);
        const bool is_text = !column_mostly(column, column->durations);
        g_hash_table_unref(values->states);
        if (values->seen != SEEN_BOTH || (distinct < 2 && !(is_text && layout->is_plain)))
            continue;
        /* Values that keep to one state are messages, or targets that never change. */
        const bool may_be_names = is_text
                                      ? values->is_mixed || *column->name || c < choice->status ||
                                            (distinct > 2 && takes_turns(layout, c, distinct))
                                      : takes_turns(layout, c, distinct);
        if (is_text && (is_address(column->sample) || (values->is_mixed && layout->is_plain)))
            column_list_add(&choice->targets, c);
        else if (may_be_names && values->repeats && doubtful == NO_COLUMN)
            doubtful = c;
    }
    return doubtful;
}

/* Every column that is named as a target counts: Nagios checks each service of each host. */
static bool choose_targets(Choice *choice, const Layout *layout, size_t time, Error *error)
{
    const char *asked = layout->options->target_column;
    if (asked)
        return cell_in(asked, "none") ||
               layout_columns(layout, "--target-column", asked, &choice->targets, error);
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        if (column->meaning.topic != TOPIC_TARGET || c == choice->status || c == time)
            continue;
        g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
        bool repeats = false;
        for (const Row *row = layout->rows; row < layout->end; row++)
            repeats |= c < row->extent && !g_hash_table_add(values, row->cells[c]);
        /* 'check_id' may number the probes. */
        if (repeats || (column->durations + column->stamps == 0 && !column->meaning.is_decoy &&
                        column->filled > 0))
            column_list_add(&choice->targets, c);
    }
    const size_t doubtful =
        choice->targets.count > 0 ? NO_COLUMN : survey_targets(choice, layout, time);
    return choice->targets.count > 0 || doubtful == NO_COLUMN ||
           fail_input(error,
                      "%s (%.60s) may tell several targets apart; name it with --target-column, or "
                      "write --target-column none",
                      layout_label(layout, doubtful).text, layout->columns[doubtful].sample);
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
               layout_refuse(layout,
                             options->up_count > 0 ? "no column holds the state that --up names"
                                                   : "no column holds states such as up and down",
                             "name --status-column, and its good state with --up", error);
    for (size_t i = 0; !is_asked && i < choice->plan_count; i++) {
        /* In a list of outages, an empty 'error' only means that none was noted. */
        if (gives_outages(layout, choice, &choice->plans[i], time) ||
            (choice->notation == IN_ERRORS && time == NO_COLUMN)) {
            choice->status = NO_COLUMN;
            return true;
        }
    }
    if (time == NO_COLUMN)
        return layout_refuse(
            layout, "found no dates for the probes",
            "write times like 2025-01-14 09:05:00, or name --time-column if a column holds them",
            error);
    if (rival != NO_COLUMN)
        return fail_input(error, "%s and %s hold different states; name one with --status-column",
                          layout_label(layout, choice->status).text,
                          layout_label(layout, rival).text);
    choice->plans[0] = (Plan){BY_PROBES, .start.column = time};
    choice->plan_count = 1;
    return choose_targets(choice, layout, time, error);
}
