/*
 * A column plays a role (duration, start or end) only if its name says so, or the user does. Its
 * cells can only rule it out, as when 'Resolution' holds "Fixed". The names that rank highest for a
 * role become plans, and reader.c checks that those agree.
 *
 *     id   created_at         started_at         resolved_at        updated_at
 *     17   2025-04-03 10:05   2025-04-03 10:00   2025-04-03 10:30   2025-04-04 08:00
 *
 * 'id' and 'updated_at' are decoys (names.c). As a start, 'started_at' outranks 'created_at', and
 * 'resolved_at' is the only end. That leaves one plan: from 'started_at' to 'resolved_at'.
 */
#include "sim/history/input.h"

#include <math.h>
#include <string.h>

static const double EVEN_GAPS_DIFFER_BY = 0.1;

/* Evenly spaced rows are measurements, and not outages. */
static bool is_sampled(const Input *in)
{
    size_t c = 0;
    while (c < in->column_count && (!in->columns[c].is_dated || in->columns[c].is_date))
        c++;
    int votes = 0;
    double last = 0;
    for (const Row *row = in->rows + 1; row < in->end; row++) {
        const double gap = fabs(layout_gap(row - 1, c, row, c));
        if (gap > 0 && last > 0)
            votes += fabs(gap - last) < EVEN_GAPS_DIFFER_BY * gap ? 1 : -1;
        last = gap > 0 ? gap : last;
    }
    return votes > 0;
}

/* Tells 13:04:10 from 1:30:00. */
static bool is_time_of_day(const Column *column)
{
    return column->clocks >= column->durations && column->late_clocks * 2 > column->clocks;
}

static int duration_rank(const Input *in, const Column *column)
{
    const Meaning *meaning = &column->meaning;
    const int *rank = meaning->rank;
    const bool has_unit = meaning->unit > 0;
    /* "Outage start" may hold epoch numbers, and "Down time" a time of day or a length. */
    const bool is_moment = MAX(rank[ROLE_START], rank[ROLE_END]) == RANK_SURE ||
                           (column->is_dated && rank[ROLE_DURATION] < RANK_SURE && !has_unit);
    /* Under a vague name such as 'offline', a bare number may be a count or a flag. */
    const bool is_count = !has_unit && !meaning->mentions[TOPIC_TIME] && MOSTLY(column, numbers) &&
                          in->column_count > 1;
    const bool is_hour = is_time_of_day(column) && fmod(meaning->unit, SECONDS_PER_HOUR) == 0;
    if (!MOSTLY(column, durations) || (is_moment && (MOSTLY(column, stamps) || !has_unit)) ||
        (rank[ROLE_DURATION] <= RANK_FAIR && (is_count || is_hour)))
        return 0;
    return column->is_sparse ? MIN(rank[ROLE_DURATION], RANK_WEAK) : rank[ROLE_DURATION];
}

static int time_rank(const Column *column, Role role)
{
    const int *rank = column->meaning.rank;
    if (rank[role] <= rank[role == ROLE_START ? ROLE_END : ROLE_START])
        return 0;
    if (!MOSTLY(column, stamps)) /* under 'start' and 'end', numbers may count from any moment */
        return rank[role] == RANK_SURE && MOSTLY(column, numbers);
    if (rank[role] == RANK_SURE || !rank[ROLE_DURATION] || !MOSTLY(column, durations))
        return rank[role];
    /* 0:08 under 'Downtime' is a length. Where it may be a time, any other name comes first. */
    const bool may_be_time =
        rank[ROLE_DURATION] <= RANK_FAIR || column->is_dated || is_time_of_day(column);
    return may_be_time && column->meaning.unit == 0 ? RANK_WEAK : 0;
}

/* The column that was asked for, or else those whose names rank highest. */
static bool shortlist(const Input *in, Role role, const char *asked, ColumnList *list)
{
    static const char *const flags[ROLES] = {"--duration-column", "--start-column", "--end-column"};
    *list = (ColumnList){.count = asked != NULL};
    if (asked)
        return role == ROLE_DURATION ? layout_columns(in, flags[role], asked, list)
                                     : layout_column(in, flags[role], asked, list->at);
    int best = RANK_WEAK;
    for (size_t c = 0; c < in->column_count; c++) {
        const Column *column = &in->columns[c];
        const int rank =
            role == ROLE_DURATION ? duration_rank(in, column) : time_rank(column, role);
        if (rank > best) {
            best = rank;
            list->count = 0;
        }
        if (rank == best)
            column_list_add(list, c);
    }
    return true;
}

/*
 * With no header, two columns of times are a start and an end. Otherwise durations need their
 * units, unless they are all that the file holds.
 */
static void shortlist_plain(const Input *in, ColumnList lists[ROLES])
{
    ColumnList times = {0};
    for (size_t c = 0; c < in->column_count; c++) {
        const Column *column = &in->columns[c];
        const bool is_length =
            MOSTLY(column, durations) && (in->options->unit > 0 || !is_time_of_day(column));
        if (is_length && (in->column_count == 1 || column->has_units) && !is_sampled(in))
            column_list_add(&lists[ROLE_DURATION], c);
        if (column->is_dated && (!times.count || column->is_date == in->columns[*times.at].is_date))
            column_list_add(&times, c);
    }
    const double first = layout_gap(in->rows, times.at[0], in->rows, times.at[1]);
    bool varies = in->end - in->rows < 3; /* a fixed gap is one moment in two zones */
    int later = 0;
    for (const Row *row = in->rows; row < in->end && times.count == 2; row++) {
        const double gap = layout_gap(row, times.at[0], row, times.at[1]);
        later += (gap > 0) - (gap < 0);
        varies |= fabs(gap - first) >= 1 || isnan(first);
    }
    if (later != 0 && varies) {
        column_list_add(&lists[ROLE_START], times.at[later < 0]);
        column_list_add(&lists[ROLE_END], times.at[later > 0]);
    }
}

/* Pairs a date with its time of day and its zone: the columns named alike, or else the nearest. */
static TimeColumns time_columns(const Input *in, size_t column, Role role)
{
    const Column *own = &in->columns[column];
    const bool is_clock = MOSTLY(own, clocks);
    TimeColumns found = {column, NO_COLUMN, NO_COLUMN};
    for (size_t c = 0; c < in->column_count; c++) {
        const Column *other = &in->columns[c];
        const int *rank = other->meaning.rank;
        const bool is_alike = rank[role] > 0 && rank[role] == own->meaning.rank[role];
        const bool is_free = rank[ROLE_DURATION] + rank[ROLE_START] + rank[ROLE_END] == 0 &&
                             !other->meaning.is_decoy && found.clock == NO_COLUMN;
        if (MOSTLY(other, zones) && (is_alike || found.zone == NO_COLUMN))
            found.zone = c;
        if (is_clock && other->is_date && (is_alike || (is_free && c + 1 == column)))
            found = (TimeColumns){c, column, found.zone};
        if (own->is_date && MOSTLY(other, clocks) && (is_alike || (is_free && c == column + 1)))
            found.clock = c;
    }
    return found;
}

static void add_interval(Input *in, size_t start, size_t end)
{
    const Column *column = &in->columns[start];
    const double unit = in->options->unit > 0 ? in->options->unit : column->meaning.unit;
    /* Numbers are moments if nearly all are epoch times or, with no unit, day numbers or 0. */
    const size_t moments =
        unit > 0 ? column->stamps - column->serials : column->stamps + column->states[IN_FLAGS];
    const bool is_relative =
        MOSTLY(column, numbers) && (double)moments < NEARLY_ALL * (double)column->numbers;
    in->plans[in->plan_count++] = (Plan){
        is_relative ? BY_RELATIVE_TIMES : BY_INTERVAL, .start = time_columns(in, start, ROLE_START),
        .end = time_columns(in, end, ROLE_END), .unit = unit,
        .is_doubtful = duration_rank(in, column) || duration_rank(in, &in->columns[end])};
}

/* Hours beside minutes that never reach 60. */
static bool is_split(const Column *coarse, const Column *fine)
{
    return coarse->meaning.rank[ROLE_DURATION] > 0 && fine->meaning.rank[ROLE_DURATION] > 0 &&
           fine->meaning.unit > 0 && MOSTLY(fine, numbers) && coarse->largest >= 1 &&
           MAX(fine->largest, 1) * fine->meaning.unit < coarse->meaning.unit;
}

/* Beside a start and an end, a column that is mostly empty or only a part is passed over. */
static bool add_duration(Input *in, ColumnList parts, bool has_interval)
{
    const Column *own = &in->columns[*parts.at];
    const Column *other = in->columns;
    const Column *end = in->options->duration_column ? other : other + in->column_count;
    while (other < end && !is_split(own, other) && !is_split(other, own))
        other++;
    if (other < end) {
        g_autofree char *sum = g_strjoin("+", MIN(own, other)->name, MAX(own, other)->name, NULL);
        g_autofree char *quoted = g_shell_quote(sum);
        return has_interval ||
               refuse_listing(
                   in, "name one if it is the whole",
                   "the two columns may be parts of one duration; name --duration-column %.150s",
                   g_regex_match_simple("^[\\w+]*$", sum, G_REGEX_RAW, 0) ? sum : quoted);
    }
    const double unit = in->options->unit > 0 ? in->options->unit : own->meaning.unit;
    if (!has_interval || !own->is_sparse)
        in->plans[in->plan_count++] = (Plan){BY_DURATION, parts, .unit = unit};
    return true;
}

/* Suggests only the options that could give true outages: none, for a series of measurements. */
static bool refuse_unnamed(const Input *in)
{
    const Column *clock = NULL;
    size_t moments = 0;
    bool has_states = false;
    for (const Column *c = in->columns; c < in->columns + in->column_count; c++) {
        clock = is_time_of_day(c) ? c : clock;
        moments += c->is_dated && !c->is_date;
        has_states |= MOSTLY(c, states[IN_FLAGS]) || c->meaning.topic == TOPIC_STATUS;
    }
    const char *remedy = "only if one is each outage's length, name --duration-column and its "
                         "--unit; for the lines of a log, name --pattern";
    if (moments >= 2 && !is_sampled(in))
        remedy = "if two are an outage's start and end, name --start-column and --end-column";
    else if (moments > 0 && has_states)
        remedy = "if each row is a probe, name --status-column, and its good state with --up";
    else if (is_sampled(in))
        remedy = "a history needs each outage's length, its start and end, or each probe's state";
    if (clock)
        return refuse_listing(in, remedy, "no column holds durations: %.60s is a time of day",
                              *clock->name ? clock->name : clock->sample);
    return refuse_listing(in, remedy, "no column is named like a duration, or none can be read");
}

static bool choose_filters(Input *in)
{
    for (size_t i = 0; i < in->options->filter_count; i++) {
        const char *text = in->options->filters[i];
        const char *equals = strchr(text, '=');
        if (!equals || equals == text)
            return refuse(in, "--where '%.80s' is no test; write COLUMN=VALUE, or !=", text);
        in->filters[i] = (Filter){0, cell_of_option(equals + 1), equals[-1] == '!'};
        g_autofree char *name = g_strndup(text, (size_t)(equals - text) - (equals[-1] == '!'));
        if (!layout_column(in, "--where", name, &in->filters[i].column))
            return false;
    }
    return true;
}

/* Whether a column marks rows of a list as no outages. --where on it takes its place. */
static void note_marks(Input *in, size_t c)
{
    const Column *column = &in->columns[c];
    const bool *mentions = column->meaning.mentions;
    bool is_tested = in->options->records && strcasestr(in->options->records, "maintenance");
    bool is_selected = false;
    for (const Filter *f = in->filters; f < in->filters + in->options->filter_count; f++) {
        is_tested |= f->column == c;
        is_selected |= f->column == c && !f->excludes;
    }
    /* With no row that is down, "Up" still marks a monitor's export. "OK" may mean resolved. */
    const bool is_monitors = column->downs > 0 || cell_in(column->sample, "up paused started");
    if (!is_selected && is_monitors && MOSTLY(column, monitors_words))
        in->status = MIN(in->status, c);
    if (!is_tested && !mentions[TOPIC_DETAIL] &&
        (mentions[TOPIC_KIND] || mentions[TOPIC_STATUS] || mentions[TOPIC_SEVERITY]))
        column_list_add(&in->labels, c);
    in->has_id |= column->meaning.is_id && !column->is_sparse;
}

static bool add_plans(Input *in, ColumnList lists[ROLES])
{
    const ColumnList *lengths = &lists[ROLE_DURATION];
    const ColumnList *starts = &lists[ROLE_START];
    const ColumnList *ends = &lists[ROLE_END];
    const bool wants_interval = in->options->start_column || in->options->end_column;
    /* --unit says of a lone column that it holds durations. */
    const bool is_lone = in->column_count == 1 && in->options->unit > 0 && lengths->count == 0;
    if ((in->is_plain || is_lone) && !wants_interval)
        shortlist_plain(in, lists);
    in->start_column = starts->count > 0 ? *starts->at : NO_COLUMN;
    in->end_column = ends->count > 0 && !in->columns[*ends->at].is_sparse ? *ends->at : NO_COLUMN;
    const bool has_interval = starts->count > 0 && ends->count > 0;
    for (size_t i = 0; i < lengths->count && !wants_interval; i++)
        if (!add_duration(in, (ColumnList){{lengths->at[i]}, 1}, has_interval))
            return false;
    for (size_t i = 0; has_interval && i < MAX(starts->count, ends->count); i++)
        add_interval(in, starts->at[i % starts->count], ends->at[i % ends->count]);
    return true;
}

bool columns_choose(Input *in)
{
    const HistoryOptions *options = in->options;
    in->start_column = in->end_column = in->status = NO_COLUMN;
    ColumnList lists[ROLES];
    if (!shortlist(in, ROLE_DURATION, options->duration_column, &lists[ROLE_DURATION]) ||
        !shortlist(in, ROLE_START, options->start_column, &lists[ROLE_START]) ||
        !shortlist(in, ROLE_END, options->end_column, &lists[ROLE_END]) ||
        !(options->duration_column ? add_duration(in, *lists, false) : add_plans(in, lists)) ||
        !choose_filters(in) || !probe_columns_choose(in))
        return false;
    if (in->plans->method == BY_PROBES)
        in->plans->start = time_columns(in, in->plans->start.column, ROLE_START);
    for (size_t c = 0; c < in->column_count && in->plans->method != BY_PROBES; c++)
        note_marks(in, c);
    return in->plan_count > 0 || refuse_unnamed(in);
}
