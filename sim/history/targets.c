/*
 * If the probes of two targets run together, one that is up and one that is down look like a single
 * target that flaps. So a column is a target if its name says so, if it holds addresses or, with no
 * header, if it holds names. Any other column that may tell targets apart is a refusal.
 */
#include "sim/history/columns.h"

#include <string.h>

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
    Values *values;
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
    const unsigned state =
        probe_state(survey->layout, survey->choice, row) == STATE_UP ? SEEN_UP : SEEN_DOWN;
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
        const bool is_clear =
            survey->choice->targets.count > 0 || (values->is_mixed && survey->layout->is_plain);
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
    return count >= 2 * period && (double)same >= NEARLY_ALL * (double)(count - period);
}

static bool is_address(const char *cell)
{
    return g_regex_match_simple(
        "^(?:(?:\\w+:/)?/\\S*|(?:[\\w.-]+\\.[A-Za-z][\\w-]*|\\d+(?:\\.\\d+){3})(?:[:/]\\S*)?)$",
        cell, G_REGEX_RAW, 0);
}

/* Values that keep to one state are targets that never change, or else messages or sizes. */
static bool may_be_targets(const Survey *survey, const Values *values, bool has_named,
                           size_t distinct)
{
    const Column *column = &survey->layout->columns[values->column];
    const bool is_regular = takes_turns(survey->layout, values->column, distinct);
    if (has_named)
        return is_regular && !values->is_mixed;
    if (column->durations > 0)
        return is_regular;
    /* In a line with no header, a name comes before the state, and a message after it. */
    return values->is_mixed || *column->name || values->column < survey->choice->status ||
           (is_regular && distinct > 2);
}

/* Adds to the targets. Returns the first other column that may tell them apart, or NO_COLUMN. */
static size_t survey_targets(Choice *choice, const Layout *layout)
{
    const bool has_named = choice->targets.count > 0;
    g_autofree Values *all = g_new(Values, layout->column_count);
    Survey survey = {layout, choice, all, 0};
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        const bool is_other = c == choice->status || column->meaning.topic != TOPIC_NONE ||
                              column->is_sparse || column_mostly(column, column->stamps) ||
                              column->states[IN_FLAGS] == column->filled ||
                              column->states[IN_HTTP] == column->filled;
        if (!is_other && column->wholes == column->durations && column->meaning.unit == 0)
            all[survey.count++] =
                (Values){c, .states = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    }
    if (survey.count > 0)
        layout->source->each(layout->source, survey_row, &survey, &(Error){0});
    size_t doubtful = NO_COLUMN;
    for (const Values *values = all; values < all + survey.count; values++) {
        const Column *column = &layout->columns[values->column];
        const size_t distinct = g_hash_table_size(values->states);
        g_hash_table_unref(values->states);
        if (values->seen != SEEN_BOTH)
            continue;
        if (!has_named && column->durations == 0 &&
            (is_address(column->sample) || (values->is_mixed && layout->is_plain)))
            column_list_add(&choice->targets, values->column);
        else if (distinct > 1 && values->repeats &&
                 may_be_targets(&survey, values, has_named, distinct))
            doubtful = MIN(doubtful, values->column);
    }
    return !has_named && choice->targets.count > 0 ? NO_COLUMN : doubtful;
}

/* Every column that is named as a target counts: Nagios checks each service of each host. */
bool targets_choose(Choice *choice, const Layout *layout, Error *error)
{
    const char *asked = layout->options->target_column;
    if (asked)
        return cell_in(asked, "none") ||
               layout_columns(layout, "--target-column", asked, &choice->targets, error);
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        if (column->meaning.topic != TOPIC_TARGET || c == choice->status ||
            c == choice->plans->start.column)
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
    const size_t doubtful = survey_targets(choice, layout);
    return doubtful == NO_COLUMN ||
           fail_input(error,
                      "%s (%.60s) may tell several targets apart; name --target-column (A+B for "
                      "two columns), or write --target-column none",
                      layout->columns[doubtful].label, layout->columns[doubtful].sample);
}
