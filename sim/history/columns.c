/*
 * Column inference. A column can play a role (duration, start or end) if its name suggests the role
 * and at least half of its filled cells in the preview parse that way. The names that rank highest
 * for a role become candidates, and inference.c compares what they give. Only where names say
 * nothing do the cells alone decide.
 *
 *     id   created_at         started_at         resolved_at        updated_at
 *     17   2025-04-03 10:05   2025-04-03 10:00   2025-04-03 10:30   2025-04-04 08:00
 *
 * 'id' and 'updated_at' are decoys (names.c). As a start, 'started_at' outranks 'created_at', and
 * 'resolved_at' is the only end. That leaves one plan: from 'started_at' to 'resolved_at'.
 */
#include "sim/history/columns.h"

#include "sim/history/timestamp.h"

#include <string.h>

const char *const ROLE_FLAGS[ROLES] = {"--duration-column", "--start-column", "--end-column"};

typedef struct {
    size_t columns[MOST_CANDIDATES];
    size_t count;
} Shortlist;

static bool mostly(const Column *column, size_t count)
{
    return count > 0 && count * 2 >= column->filled;
}

static bool is_clock(const Column *column)
{
    return mostly(column, column->clocks);
}

static bool is_date(const Column *column)
{
    return column->dates > 0 && column->dates >= column->stamps;
}

static int rank_of(const Column *column, Role role)
{
    const int *rank = column->meaning.rank;
    if (role == ROLE_DURATION) {
        /* "Outage start" may hold epoch numbers, and "Down time" a time of day or a length. */
        const bool is_moment =
            mostly(column, column->stamps) &&
            (rank[ROLE_START] == RANK_SURE || rank[ROLE_END] == RANK_SURE ||
             (!is_clock(column) && rank[role] < RANK_SURE && column->meaning.unit == 0));
        if (!mostly(column, column->durations) || is_moment)
            return 0;
        return column->is_sparse && rank[role] > RANK_WEAK ? RANK_WEAK : rank[role];
    }
    const Role other = role == ROLE_START ? ROLE_END : ROLE_START;
    const bool is_length = rank[ROLE_DURATION] > RANK_FAIR && rank[role] < RANK_SURE &&
                           mostly(column, column->durations) && column->meaning.unit > 0;
    return mostly(column, column->stamps) && rank[role] > rank[other] && !is_length ? rank[role]
                                                                                    : 0;
}

static void add_column(Shortlist *list, size_t column)
{
    if (list->count < MOST_CANDIDATES)
        list->columns[list->count++] = column;
}

/* The column that was asked for, or else those whose names rank highest. */
static bool shortlist(Shortlist *list, const Layout *layout, Role role, const char *asked,
                      Error *error)
{
    *list = (Shortlist){.count = asked != NULL};
    if (asked)
        return layout_column(layout, ROLE_FLAGS[role], span_of(asked), list->columns, error);
    int best = RANK_WEAK;
    for (size_t c = 0; c < layout->column_count; c++) {
        const int rank = rank_of(&layout->columns[c], role);
        if (rank > best) {
            best = rank;
            list->count = 0;
        }
        if (rank == best)
            add_column(list, c);
    }
    return true;
}

/* Pairs a date with its time of day: the column that is named alike, or else its neighbour. */
static TimeColumns moment_at(const Layout *layout, size_t column, Role role)
{
    const Column *columns = layout->columns;
    const bool from_clock = is_clock(&columns[column]);
    if (!from_clock && !is_date(&columns[column]))
        return (TimeColumns){column, NO_COLUMN};
    size_t partner = NO_COLUMN;
    for (size_t c = 0; c < layout->column_count; c++) {
        if (!(from_clock ? is_date(&columns[c]) : is_clock(&columns[c])))
            continue;
        const int *rank = columns[c].meaning.rank;
        const bool is_neighbour = from_clock ? c + 1 == column : c == column + 1;
        const bool is_free = rank[ROLE_DURATION] + rank[ROLE_START] + rank[ROLE_END] == 0 &&
                             !columns[c].meaning.is_decoy;
        if ((rank[role] > 0 && rank[role] == columns[column].meaning.rank[role]) ||
            (is_neighbour && is_free && partner == NO_COLUMN))
            partner = c;
    }
    return from_clock && partner != NO_COLUMN ? (TimeColumns){partner, column}
                                              : (TimeColumns){column, partner};
}

static bool runs_backwards(const Layout *layout, size_t start, size_t end)
{
    long balance = 0;
    for (size_t i = layout->first_row; i < layout->preview->count; i++) {
        const Row *row = &layout->preview->rows[i];
        Timestamp from;
        Timestamp to;
        if (timestamp_parse(row_cell(row, start), DAY_FIRST, &from) &&
            timestamp_parse(row_cell(row, end), DAY_FIRST, &to)) {
            const double seconds = timestamp_between(&from, &to);
            balance += (seconds > 0) - (seconds < 0);
        }
    }
    return balance < 0;
}

/* If names do not tell, and just two columns hold timestamps, they are the start and the end. */
static void pair_by_content(const Layout *layout, Shortlist *starts, Shortlist *ends)
{
    Shortlist found = {0};
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        if (mostly(column, column->stamps) && !is_clock(column) && !column->meaning.is_decoy)
            add_column(&found, c);
    }
    if (found.count != 2)
        return;
    const size_t *pair = found.columns;
    if (starts->count + ends->count == 0) {
        const bool swapped = runs_backwards(layout, pair[0], pair[1]);
        add_column(starts, pair[swapped]);
        add_column(ends, pair[!swapped]);
    } else if (starts->count == 0) {
        add_column(starts, pair[pair[0] == ends->columns[0]]);
    } else if (ends->count == 0) {
        add_column(ends, pair[pair[0] == starts->columns[0]]);
    }
}

/* If names do not tell, takes cells with units. Bare numbers must be alone, unnamed or have --unit.
 */
static void pick_by_content(const Layout *layout, const HistoryOptions *options, Shortlist *list)
{
    Shortlist spelled = {0};
    Shortlist bare = {0};
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        const bool is_alone = layout->column_count == 1;
        if (!mostly(column, column->durations) || column->meaning.is_decoy ||
            (!is_alone && column->name.length > 0 && mostly(column, column->stamps)))
            continue;
        if (mostly(column, column->with_units))
            add_column(&spelled, c);
        else if (is_alone || column->name.length == 0 || options->unit > 0)
            add_column(&bare, c);
    }
    *list = spelled.count > 0 ? spelled : bare;
}

static void add_interval(Candidates *candidates, const Layout *layout, size_t start, size_t end,
                         Role varied)
{
    const Plan plan = {.duration = NO_COLUMN,
                       .start = moment_at(layout, start, ROLE_START),
                       .end = moment_at(layout, end, ROLE_END),
                       .role = varied,
                       .column = varied == ROLE_START ? start : end};
    for (size_t i = 0; i < candidates->count; i++)
        if (candidates->plans[i].start.column == plan.start.column &&
            candidates->plans[i].end.column == plan.end.column)
            return;
    if (candidates->count < MOST_CANDIDATES)
        candidates->plans[candidates->count++] = plan;
}

static bool choose_filters(Choice *choice, const Layout *layout, const HistoryOptions *options,
                           Error *error)
{
    choice->status = NO_COLUMN;
    for (size_t c = 0; c < layout->column_count && choice->status == NO_COLUMN; c++) {
        const Column *column = &layout->columns[c];
        if (column->downs > 0 && mostly(column, column->ups + column->downs))
            choice->status = c;
    }
    for (; choice->filter_count < options->filter_count; choice->filter_count++) {
        const char *text = options->filters[choice->filter_count];
        const char *equals = strchr(text, '=');
        if (!equals || equals == text)
            return fail_input(error,
                              "--where '%.80s' is no test; write COLUMN=VALUE or "
                              "COLUMN!=VALUE",
                              text);
        Filter *filter = &choice->filters[choice->filter_count];
        filter->excludes = equals[-1] == '!';
        filter->value = span_bare(span_of(equals + 1));
        const Span name = {text, (size_t)(equals - text) - filter->excludes};
        if (!layout_column(layout, "--where", name, &filter->column, error))
            return false;
        if (filter->column == choice->status && !filter->excludes)
            choice->status = NO_COLUMN;
    }
    return true;
}

bool columns_choose(Choice *choice, const Layout *layout, const HistoryOptions *options,
                    Error *error)
{
    *choice = (Choice){0};
    Shortlist lengths;
    Shortlist starts;
    Shortlist ends;
    if (!shortlist(&lengths, layout, ROLE_DURATION, options->duration_column, error) ||
        !shortlist(&starts, layout, ROLE_START, options->start_column, error) ||
        !shortlist(&ends, layout, ROLE_END, options->end_column, error))
        return false;
    const bool wants_interval = options->start_column || options->end_column;
    if (wants_interval)
        lengths.count = 0;
    const bool shows_open =
        ends.count > 0 && !options->duration_column && !layout->columns[*ends.columns].is_sparse;
    choice->end = shows_open ? *ends.columns : NO_COLUMN;
    if (lengths.count == 0)
        pair_by_content(layout, &starts, &ends);
    if (starts.count > 0 && ends.count > 0 && !options->duration_column) {
        for (size_t i = 0; i < starts.count; i++)
            add_interval(&choice->intervals, layout, starts.columns[i], *ends.columns, ROLE_START);
        for (size_t i = 1; i < ends.count; i++)
            add_interval(&choice->intervals, layout, *starts.columns, ends.columns[i], ROLE_END);
    } else if (lengths.count == 0 && !wants_interval) {
        pick_by_content(layout, options, &lengths);
    }
    for (size_t i = 0; i < lengths.count; i++) {
        const size_t c = lengths.columns[i];
        choice->durations.plans[choice->durations.count++] =
            (Plan){.duration = c,
                   .unit = options->unit > 0 ? options->unit : layout->columns[c].meaning.unit,
                   .role = ROLE_DURATION,
                   .column = c};
    }
    if (choice->durations.count + choice->intervals.count == 0)
        return layout_fail_listing(layout, "found no durations, nor a start and an end, in",
                                   "; name --duration-column, or --start-column and --end-column",
                                   error);
    return choose_filters(choice, layout, options, error);
}
