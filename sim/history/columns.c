/*
 * Column inference. A column can play a role (duration, start or end) if its name suggests the role
 * and at least half of its filled cells in the preview parse that way. The names that rank highest
 * for a role become candidates, and inference.c compares what they give. Only where names say
 * nothing do the cells alone decide, and only if they can mean nothing else.
 *
 *     id   created_at         started_at         resolved_at        updated_at
 *     17   2025-04-03 10:05   2025-04-03 10:00   2025-04-03 10:30   2025-04-04 08:00
 *
 * 'id' and 'updated_at' are decoys (names.c). As a start, 'started_at' outranks 'created_at', and
 * 'resolved_at' is the only end. That leaves one plan: from 'started_at' to 'resolved_at'.
 */
#include "sim/history/columns.h"

#include "sim/history/probe_columns.h"
#include "sim/history/refusal.h"
#include "sim/history/timestamp.h"

#include <math.h>
#include <string.h>

/* Under a vague name, 13:04:10 is a time of day, and a column of 0 and 1 holds flags. */
static bool only_resembles_durations(const Layout *layout, const Column *column)
{
    const Meaning *meaning = &column->meaning;
    if (meaning->rank[ROLE_DURATION] > RANK_FAIR)
        return false;
    if (meaning->unit == 0 && layout->column_count > 1 &&
        column->states[IN_FLAGS] == column->filled)
        return true;
    return (meaning->unit == 0 || meaning->unit == SECONDS_PER_HOUR) &&
           column_is_time_of_day(column, layout);
}

static int rank_of(const Layout *layout, const Column *column, Role role)
{
    const int *rank = column->meaning.rank;
    if (role == ROLE_DURATION) {
        /* "Outage start" may hold epoch numbers, and "Down time" a time of day or a length. */
        const bool is_moment =
            column_mostly(column, column->stamps) &&
            (rank[ROLE_START] == RANK_SURE || rank[ROLE_END] == RANK_SURE ||
             (!column_is_clock(column) && rank[role] < RANK_SURE && column->meaning.unit == 0));
        if (!column_mostly(column, column->durations) || is_moment ||
            only_resembles_durations(layout, column))
            return 0;
        return column->is_sparse && rank[role] > RANK_WEAK ? RANK_WEAK : rank[role];
    }
    const Role other = role == ROLE_START ? ROLE_END : ROLE_START;
    const bool is_length = rank[ROLE_DURATION] > RANK_FAIR && rank[role] < RANK_SURE &&
                           column_mostly(column, column->durations) && column->meaning.unit > 0;
    return column_mostly(column, column->stamps) && rank[role] > rank[other] && !is_length
               ? rank[role]
               : 0;
}

/* The column that was asked for, or else those whose names rank highest. */
static bool shortlist(ColumnList *list, const Layout *layout, Role role, const char *asked,
                      Error *error)
{
    *list = (ColumnList){.count = asked != NULL};
    if (asked && role == ROLE_DURATION)
        return layout_columns(layout, ROLE_FLAGS[role], asked, list, error);
    if (asked)
        return layout_column(layout, ROLE_FLAGS[role], span_of(asked), list->columns, error);
    int best = RANK_WEAK;
    for (size_t c = 0; c < layout->column_count; c++) {
        const int rank = rank_of(layout, &layout->columns[c], role);
        if (rank > best) {
            best = rank;
            list->count = 0;
        }
        if (rank == best)
            column_list_add(list, c);
    }
    return true;
}

typedef struct {
    size_t count;
    long balance; /* positive if the second column is mostly the later one */
    double least, most;
} Differences;

static Differences subtract_columns(const Layout *layout, size_t start, size_t end)
{
    Differences found = {.least = HUGE_VAL, .most = -HUGE_VAL};
    for (const Row *row = layout_rows(layout); row < layout_rows_end(layout); row++) {
        Timestamp from;
        Timestamp to;
        if (timestamp_parse(row_cell(row, start), DAY_FIRST, &from) &&
            timestamp_parse(row_cell(row, end), DAY_FIRST, &to)) {
            const double seconds = timestamp_between(&from, &to);
            found.count++;
            found.balance += (seconds > 0) - (seconds < 0);
            found.least = fmin(found.least, seconds);
            found.most = fmax(found.most, seconds);
        }
    }
    return found;
}

/* A timestamp beside its own date, or beside itself in another zone or to another precision. */
static bool are_one_moment(const Layout *layout, const size_t pair[2], const Differences *apart)
{
    const double farthest = fmax(apart->most, -apart->least);
    if (column_is_date(&layout->columns[pair[0]]) != column_is_date(&layout->columns[pair[1]]))
        return farthest < 2 * SECONDS_PER_DAY;
    return farthest < 1 || (apart->count >= 3 && apart->most - apart->least < 1);
}

/* If names do not tell, and just two columns hold timestamps, they are the start and the end. */
static void pair_by_content(const Layout *layout, ColumnList *starts, ColumnList *ends)
{
    ColumnList found = {0};
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        if (column_mostly(column, column->stamps) && !column_is_clock(column) &&
            !column->meaning.is_decoy)
            column_list_add(&found, c);
    }
    if (found.count != 2)
        return;
    const size_t *pair = found.columns;
    const Differences apart = subtract_columns(layout, pair[0], pair[1]);
    if (are_one_moment(layout, pair, &apart))
        return;
    if (starts->count + ends->count == 0) {
        const bool swapped = apart.balance < 0;
        column_list_add(starts, pair[swapped]);
        column_list_add(ends, pair[!swapped]);
    } else if (starts->count == 0) {
        column_list_add(starts, pair[pair[0] == ends->columns[0]]);
    } else if (ends->count == 0) {
        /* When an outage's record was created says nothing of when it ended. */
        const size_t other = pair[pair[0] == starts->columns[0]];
        if (layout->columns[other].meaning.rank[ROLE_START] != RANK_WEAK)
            column_list_add(ends, other);
    }
}

/* "start_time" and "end_time" may count seconds from the beginning of a trace. */
static void pair_numbers(const Layout *layout, ColumnList *starts, ColumnList *ends)
{
    ColumnList found[ROLES] = {[ROLE_START] = *starts, [ROLE_END] = *ends};
    for (Role role = ROLE_START; role <= ROLE_END; role++) {
        for (size_t c = 0; c < layout->column_count && found[role].count == 0; c++) {
            const Column *column = &layout->columns[c];
            if (column->meaning.rank[role] == RANK_SURE && column_mostly(column, column->numbers))
                column_list_add(&found[role], c);
        }
        if (found[role].count == 0)
            return;
    }
    *starts = found[ROLE_START];
    *ends = found[ROLE_END];
}

/*
 * If names do not tell, takes cells with units, unless they are as brief as latencies. Bare numbers
 * must be alone or have --unit.
 */
static void pick_by_content(const Layout *layout, const HistoryOptions *options, ColumnList *list)
{
    ColumnList spelled = {0};
    ColumnList bare = {0};
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        const bool is_alone = layout->column_count == 1;
        if (!column_mostly(column, column->durations) || column->meaning.is_decoy ||
            (!is_alone && column->name.length > 0 && column_mostly(column, column->stamps)))
            continue;
        if ((!is_alone && column_mostly(column, column->brief)) ||
            ((!is_alone || options->unit == 0) && only_resembles_durations(layout, column)))
            continue;
        if (column_mostly(column, column->with_units))
            column_list_add(&spelled, c);
        else if (is_alone || options->unit > 0)
            column_list_add(&bare, c);
    }
    *list = spelled.count > 0 ? spelled : bare;
}

/* Numbers are moments of their own only if nearly all are epoch times or spreadsheet days. */
static bool is_relative(const Column *start, const HistoryOptions *options)
{
    const bool has_unit = options->start_column && options->unit > 0;
    const size_t moments = has_unit && start->serials > 0 ? 0 : start->stamps;
    return column_mostly(start, start->numbers) && moments * 10 < start->numbers * 9;
}

static void add_interval(Candidates *candidates, const Layout *layout,
                         const HistoryOptions *options, size_t start, size_t end, Role varied)
{
    Plan plan = {.duration = NO_COLUMN,
                 .start = plan_moment(layout, start, ROLE_START),
                 .end = plan_moment(layout, end, ROLE_END),
                 .is_relative = is_relative(&layout->columns[start], options),
                 .role = varied,
                 .column = varied == ROLE_START ? start : end};
    if (plan.is_relative)
        plan.unit = options->unit > 0 ? options->unit : layout->columns[start].meaning.unit;
    for (size_t i = 0; i < candidates->count; i++)
        if (candidates->plans[i].start.column == plan.start.column &&
            candidates->plans[i].end.column == plan.end.column)
            return;
    if (candidates->count < MOST_CANDIDATES)
        candidates->plans[candidates->count++] = plan;
}

/* Whole hours beside minutes that never reach 60. */
static bool is_split(const Column *coarse, const Column *fine)
{
    return coarse->meaning.rank[ROLE_DURATION] > 0 && fine->meaning.rank[ROLE_DURATION] > 0 &&
           fine->meaning.unit > 0 && coarse->meaning.unit > fine->meaning.unit &&
           column_mostly(fine, fine->numbers) && coarse->largest > 0 &&
           coarse->wholes == coarse->durations &&
           fine->largest * fine->meaning.unit < coarse->meaning.unit;
}

/* The columns that may share one duration with this one, itself included. */
static ColumnList find_parts(const Layout *layout, size_t column)
{
    ColumnList parts = {0};
    const Column *own = &layout->columns[column];
    for (size_t c = 0; c < layout->column_count; c++)
        if (c == column || is_split(own, &layout->columns[c]) || is_split(&layout->columns[c], own))
            column_list_add(&parts, c);
    return parts;
}

static bool add_durations(Choice *choice, const Layout *layout, const HistoryOptions *options,
                          const ColumnList *lengths, Error *error)
{
    for (size_t i = 0; i < lengths->count; i++) {
        const size_t c = lengths->columns[i];
        const double named = layout->columns[c].meaning.unit;
        Plan plan = {.duration = c,
                     .unit = options->unit > 0 ? options->unit : named,
                     .role = ROLE_DURATION,
                     .column = c};
        if (options->duration_column) { /* the list is a sum, and each part has its own unit */
            while (++i < lengths->count)
                column_list_add(&plan.parts, lengths->columns[i]);
            plan.unit = plan.parts.count > 0 && named > 0 ? named : plan.unit;
        } else {
            const ColumnList parts = find_parts(layout, c);
            if (parts.count > 1 && choice->intervals.count == 0)
                return refuse_parts(layout, &parts, error);
            if (parts.count > 1)
                continue;
        }
        choice->durations.plans[choice->durations.count++] = plan;
    }
    return true;
}

/* With no row that is down, "Up" still marks a monitor's export, where "OK" may mean resolved. */
static size_t find_monitor_status(const Layout *layout)
{
    size_t never_down = NO_COLUMN;
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        if (column->downs > 0 && column_mostly(column, column->no_outages + column->downs))
            return c;
        if (column->no_outages == column->filled && !column->is_sparse &&
            span_in(column->sample, "up paused started"))
            never_down = c;
    }
    return never_down;
}

static bool choose_filters(Choice *choice, const Layout *layout, const HistoryOptions *options,
                           Error *error)
{
    choice->status = find_monitor_status(layout);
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
    ColumnList lengths;
    ColumnList starts;
    ColumnList ends;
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
    if (lengths.count == 0) {
        pair_numbers(layout, &starts, &ends);
        pair_by_content(layout, &starts, &ends);
    }
    if (starts.count > 0 && ends.count > 0 && !options->duration_column) {
        for (size_t i = 0; i < starts.count; i++)
            add_interval(&choice->intervals, layout, options, starts.columns[i], *ends.columns,
                         ROLE_START);
        for (size_t i = 1; i < ends.count; i++)
            add_interval(&choice->intervals, layout, options, *starts.columns, ends.columns[i],
                         ROLE_END);
    } else if (lengths.count == 0 && !wants_interval) {
        pick_by_content(layout, options, &lengths);
    }
    if (!add_durations(choice, layout, options, &lengths, error) ||
        !probe_columns_choose(choice, layout, options, error))
        return false;
    if (choice->durations.count + choice->intervals.count == 0)
        return refuse_without_evidence(layout, error);
    return choose_filters(choice, layout, options, error);
}
