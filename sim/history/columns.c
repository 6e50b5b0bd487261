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
#include "sim/history/columns.h"

#include <math.h>
#include <string.h>

/* Tells 13:04:10 from 1:30:00. */
static bool is_time_of_day(const Column *column)
{
    return column->clocks >= column->durations && column->late_clocks * 2 > column->clocks;
}

static bool holds_durations(const Layout *layout, const Column *column)
{
    const Meaning *meaning = &column->meaning;
    const int *rank = meaning->rank;
    /* "Outage start" may hold epoch numbers, and "Down time" a time of day or a length. */
    const bool is_moment =
        column_mostly(column, column->stamps) &&
        (rank[ROLE_START] == RANK_SURE || rank[ROLE_END] == RANK_SURE ||
         (!column_is_clock(column) && rank[ROLE_DURATION] < RANK_SURE && meaning->unit == 0));
    /* Under a vague name such as 'offline', a bare number may be a count or a flag. */
    const bool is_count = meaning->unit == 0 && !meaning->mentions[TOPIC_TIME] &&
                          column_mostly(column, column->numbers) && layout->column_count > 1;
    const bool is_hour =
        is_time_of_day(column) &&
        (meaning->unit == 0 ? layout->options->unit == 0 || layout->column_count > 1
                            : meaning->unit == SECONDS_PER_HOUR);
    return column_mostly(column, column->durations) && !is_moment &&
           (rank[ROLE_DURATION] > RANK_FAIR || !(is_count || is_hour));
}

static int rank_of(const Layout *layout, const Column *column, Role role)
{
    const int *rank = column->meaning.rank;
    if (role == ROLE_DURATION)
        return !holds_durations(layout, column) ? 0
               : column->is_sparse              ? MIN(rank[role], RANK_WEAK)
                                                : rank[role];
    const bool is_length = rank[ROLE_DURATION] > RANK_FAIR && rank[role] < RANK_SURE &&
                           column_mostly(column, column->durations) && column->meaning.unit > 0;
    const bool is_outranked = rank[role] <= rank[role == ROLE_START ? ROLE_END : ROLE_START];
    return column_mostly(column, column->stamps) && !is_outranked && !is_length ? rank[role] : 0;
}

/* The column that was asked for, or else those whose names rank highest. */
static bool shortlist(ColumnList *list, const Layout *layout, Role role, const char *asked,
                      Error *error)
{
    static const char *const flags[ROLES] = {"--duration-column", "--start-column", "--end-column"};
    *list = (ColumnList){.count = asked != NULL};
    if (asked)
        return role == ROLE_DURATION
                   ? layout_columns(layout, flags[role], asked, list, error)
                   : layout_column(layout, flags[role], asked, list->columns, error);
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

/* Takes 'start' and 'end' over numbers from any moment, and a plain 'Time' for a start. */
static void complete_interval(const Layout *layout, ColumnList lists[ROLES])
{
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        const Meaning *meaning = &column->meaning;
        for (Role role = ROLE_START; role <= ROLE_END; role++)
            if (lists[role].count == 0 && meaning->rank[role] == RANK_SURE &&
                column_mostly(column, column->numbers))
                column_list_add(&lists[role], c);
        if (lists[ROLE_START].count == 0 && meaning->topic == TOPIC_TIME && !meaning->is_decoy &&
            meaning->rank[ROLE_END] == 0 && column_is_dated(column) && !column_is_date(column))
            column_list_add(&lists[ROLE_START], c);
    }
}

/* With no header, two columns of times are a start and an end, unless their gap is fixed. */
static void pair_plain_times(const Layout *layout, ColumnList lists[ROLES])
{
    ColumnList times = {0};
    for (size_t c = 0; c < layout->column_count; c++)
        if (column_is_dated(&layout->columns[c]))
            column_list_add(&times, c);
    const size_t *pair = times.columns;
    if (times.count != 2 ||
        column_is_date(&layout->columns[pair[0]]) != column_is_date(&layout->columns[pair[1]]))
        return;
    int later = 0;
    double least = HUGE_VAL;
    double most = -HUGE_VAL;
    for (const Row *row = layout->rows; row < layout->end; row++) {
        const double seconds = layout_gap(row, pair[0], row, pair[1]);
        later += (seconds > 0) - (seconds < 0);
        least = fmin(least, seconds);
        most = fmax(most, seconds);
    }
    if (most - least < 1 && (layout->end - layout->rows >= 3 || fabs(most) < 1))
        return;
    column_list_add(&lists[ROLE_START], pair[later < 0]);
    column_list_add(&lists[ROLE_END], pair[later >= 0]);
}

/* With no header, durations need their units or --unit, unless they are all that the file holds. */
static void pick_plain_durations(const Layout *layout, ColumnList *list)
{
    ColumnList bare = {0};
    if (layout_is_sampled(layout))
        return;
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        if (!column_mostly(column, column->durations) ||
            (is_time_of_day(column) && !holds_durations(layout, column)))
            continue;
        if (column_mostly(column, column->spelled))
            column_list_add(list, c);
        else if (layout->column_count == 1 ||
                 (layout->options->unit > 0 && !column_is_dated(column)))
            column_list_add(&bare, c);
    }
    *list = list->count > 0 ? *list : bare;
}

/* Pairs a date with its time of day and its zone: the columns named alike, or else the nearest. */
static TimeColumns time_columns(const Layout *layout, size_t column, Role role)
{
    const Column *own = &layout->columns[column];
    const bool from_clock = column_is_clock(own);
    size_t partner = NO_COLUMN;
    size_t zone = NO_COLUMN;
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *other = &layout->columns[c];
        const int *rank = other->meaning.rank;
        const bool is_alike = rank[role] > 0 && rank[role] == own->meaning.rank[role];
        const bool is_free = rank[ROLE_DURATION] + rank[ROLE_START] + rank[ROLE_END] == 0 &&
                             !other->meaning.is_decoy;
        const bool is_neighbour = from_clock ? c + 1 == column : c == column + 1;
        if (column_mostly(other, other->zones) && (is_alike || zone == NO_COLUMN))
            zone = c;
        if ((from_clock ? column_is_date(other) : column_is_date(own) && column_is_clock(other)) &&
            (is_alike || (is_neighbour && is_free && partner == NO_COLUMN)))
            partner = c;
    }
    return from_clock && partner != NO_COLUMN ? (TimeColumns){partner, column, zone}
                                              : (TimeColumns){column, partner, zone};
}

static void add_interval(Choice *choice, const Layout *layout, size_t start, size_t end)
{
    const HistoryOptions *options = layout->options;
    const Column *column = &layout->columns[start];
    Plan plan = {BY_INTERVAL, .start = time_columns(layout, start, ROLE_START),
                 .end = time_columns(layout, end, ROLE_END)};
    /* Numbers are moments if nearly all are epoch times or spreadsheet days, or with no unit, 0. */
    const double unit = options->unit > 0 ? options->unit : column->meaning.unit;
    const size_t moments = options->start_column && options->unit > 0 && column->serials > 0
                               ? 0
                               : column->stamps + (unit > 0 ? 0 : column->states[IN_FLAGS]);
    if (column_mostly(column, column->numbers) &&
        (double)moments < NEARLY_ALL * (double)column->numbers) {
        plan.method = BY_RELATIVE_TIMES;
        plan.unit = unit;
    }
    for (const Plan *other = choice->plans; other < choice->plans + choice->plan_count; other++)
        if (other->method == plan.method && other->start.column == plan.start.column &&
            other->end.column == plan.end.column)
            return;
    choice->plans[choice->plan_count++] = plan;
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

/* Beside a start and an end, a column that is mostly empty or only a part is passed over. */
static bool add_duration(Choice *choice, const Layout *layout, ColumnList parts, bool has_interval,
                         Error *error)
{
    const HistoryOptions *options = layout->options;
    const Column *own = &layout->columns[*parts.columns];
    g_autoptr(GString) sum = g_string_new("");
    size_t count = 0;
    for (const Column *c = layout->columns;
         c < layout->columns + layout->column_count && !options->duration_column; c++)
        if (c == own || is_split(own, c) || is_split(c, own))
            g_string_append_printf(sum, "%s%.60s", count++ > 0 ? "+" : "", c->name);
    if (has_interval && (count > 1 || own->is_sparse))
        return true;
    if (count > 1) {
        g_autofree char *word = g_regex_match_simple("^[\\w+]*$", sum->str, G_REGEX_RAW, 0)
                                    ? g_strdup(sum->str)
                                    : g_shell_quote(sum->str);
        return layout_refuse(
            layout, error, "name one column if it holds the whole",
            "the %s columns may be parts of one duration; name --duration-column %s",
            count == 2 ? "two" : "several", word);
    }
    choice->plans[choice->plan_count++] =
        (Plan){BY_DURATION, parts, .unit = options->unit > 0 ? options->unit : own->meaning.unit};
    return true;
}

/* Suggests only the options that could give true outages: none, for a series of measurements. */
static bool refuse_unnamed(const Layout *layout, Error *error)
{
    g_autoptr(GString) cause =
        g_string_new("no column is named like a duration, a start and an end, or a state");
    size_t moments = 0;
    bool has_lengths = false;
    bool has_states = false;
    for (size_t i = 0; i < layout->column_count; i++) {
        const Column *c = &layout->columns[i];
        const int *rank = c->meaning.rank;
        const bool is_time =
            c->meaning.topic == TOPIC_TIME || rank[ROLE_START] + rank[ROLE_END] > 0 || !*c->name;
        if (is_time && c->stamps + c->durations == 0 && !strstr(cause->str, "cannot read") &&
            g_regex_match_simple("^\\W?\\d.*\\d[:/-]\\d\\S*( \\S+)?$", c->sample, G_REGEX_RAW, 0))
            g_string_printf(cause,
                            "cannot read '%.60s' in %s as a time such as 2025-01-14 09:05:00",
                            c->sample, c->label);
        if (is_time && is_time_of_day(c))
            g_string_printf(cause, "no column holds durations: %.60s is a time of day",
                            *c->name ? c->name : c->sample);
        moments += column_is_dated(c) && !column_is_date(c);
        has_lengths |= !column_is_dated(c) && column_mostly(c, c->durations) &&
                       !is_time_of_day(c) && !c->meaning.is_decoy &&
                       (c->meaning.topic == TOPIC_NONE || rank[ROLE_DURATION] > 0);
        has_states |= (c->filled > 0 && c->states[IN_FLAGS] == c->filled) ||
                      (c->meaning.topic == TOPIC_STATUS &&
                       !cell_in(c->sample, "resolved closed completed done triggered"));
    }
    const bool is_sampled = layout_is_sampled(layout);
    const char *remedy = "a history needs each outage's length, its start and end, or each probe's "
                         "time and state; --pattern can find them in the lines of a log";
    if (moments >= 2 && !is_sampled)
        remedy = "if two are an outage's start and end, name --start-column and --end-column";
    else if (moments > 0 && has_states)
        remedy = "if each row is a probe, name --status-column, and its good state with --up";
    else if (has_lengths && !is_sampled)
        remedy = "only if one is each outage's length, name --duration-column and its --unit";
    return layout_refuse(layout, error, remedy, "%s", cause->str);
}

static bool choose_filters(Choice *choice, const Layout *layout, Error *error)
{
    for (size_t i = 0; i < layout->options->filter_count; i++) {
        const char *text = layout->options->filters[i];
        const char *equals = strchr(text, '=');
        Filter *filter = &choice->filters[choice->filter_count++];
        if (!equals || equals == text || strlen(equals) > sizeof filter->value)
            return fail_input(error,
                              "--where '%.80s' is no test; write COLUMN=VALUE or COLUMN!=VALUE, "
                              "with a value of up to 255 bytes",
                              text);
        filter->excludes = equals[-1] == '!';
        g_strlcpy(filter->value, equals + 1, sizeof filter->value);
        g_strstrip(filter->value);
        g_autofree char *name = g_strndup(text, (size_t)(equals - text) - filter->excludes);
        if (!layout_column(layout, "--where", name, &filter->column, error))
            return false;
    }
    return true;
}

/* The columns that mark rows of a list as no outages. --where on such a column takes its place. */
static void choose_marks(Choice *choice, const Layout *layout)
{
    const char *records = layout->options->records;
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        const bool *mentions = column->meaning.mentions;
        bool is_tested = records && strcasestr(records, "maintenance");
        bool is_selected = false;
        for (const Filter *f = choice->filters; f < choice->filters + choice->filter_count; f++) {
            is_tested |= f->column == c;
            is_selected |= f->column == c && !f->excludes;
        }
        /* With no row that is down, "Up" still marks a monitor's export. "OK" may mean resolved. */
        const bool has_downs =
            column->downs > 0 && column_mostly(column, column->no_outages + column->downs);
        const bool is_never_down = column->no_outages == column->filled && !column->is_sparse &&
                                   cell_in(column->sample, "up paused started");
        if (!is_selected && (has_downs || is_never_down) && choice->status == NO_COLUMN)
            choice->status = c;
        if (!is_tested && !mentions[TOPIC_DETAIL] &&
            (mentions[TOPIC_SEVERITY] || mentions[TOPIC_STATUS] || mentions[TOPIC_KIND]))
            column_list_add(&choice->labels, c);
        choice->has_id |= column->meaning.is_id && !column->is_sparse;
    }
}

static bool add_plans(Choice *choice, const Layout *layout, ColumnList lists[ROLES], Error *error)
{
    const HistoryOptions *options = layout->options;
    ColumnList *lengths = &lists[ROLE_DURATION];
    const ColumnList *starts = &lists[ROLE_START];
    const ColumnList *ends = &lists[ROLE_END];
    if (options->duration_column)
        return add_duration(choice, layout, *lengths, false, error);
    if (ends->count > 0 && !layout->columns[*ends->columns].is_sparse)
        choice->end = *ends->columns;
    const bool wants_interval = options->start_column || options->end_column;
    if (wants_interval || lengths->count == 0) {
        lengths->count = 0;
        complete_interval(layout, lists);
    }
    if (layout->is_plain && !wants_interval)
        pair_plain_times(layout, lists);
    const bool has_interval = starts->count > 0 && ends->count > 0;
    /* --unit says of a lone column that it holds durations. */
    if (!has_interval && !wants_interval && lengths->count == 0 &&
        (layout->is_plain || (layout->column_count == 1 && options->unit > 0)))
        pick_plain_durations(layout, lengths);
    for (size_t i = 0; i < lengths->count; i++)
        if (!add_duration(choice, layout, (ColumnList){{lengths->columns[i]}, 1}, has_interval,
                          error))
            return false;
    for (size_t i = 0; has_interval && i < starts->count; i++)
        add_interval(choice, layout, starts->columns[i], *ends->columns);
    for (size_t i = 1; has_interval && i < ends->count; i++)
        add_interval(choice, layout, *starts->columns, ends->columns[i]);
    return true;
}

bool columns_choose(Choice *choice, const Layout *layout, Error *error)
{
    const HistoryOptions *options = layout->options;
    *choice = (Choice){.start = NO_COLUMN, .end = NO_COLUMN, .status = NO_COLUMN};
    ColumnList lists[ROLES];
    if (!shortlist(&lists[ROLE_DURATION], layout, ROLE_DURATION, options->duration_column, error) ||
        !shortlist(&lists[ROLE_START], layout, ROLE_START, options->start_column, error) ||
        !shortlist(&lists[ROLE_END], layout, ROLE_END, options->end_column, error) ||
        !add_plans(choice, layout, lists, error) || !choose_filters(choice, layout, error) ||
        !probe_columns_choose(choice, layout, error))
        return false;
    if (choice->plan_count == 0)
        return refuse_unnamed(layout, error);
    for (Plan *plan = choice->plans; plan < choice->plans + choice->plan_count; plan++)
        plan->convention = plan->method == BY_INTERVAL || plan->method == BY_PROBES
                               ? options->date_order
                               : options->decimal;
    if (lists[ROLE_START].count > 0)
        choice->start = *lists[ROLE_START].columns;
    if (choice->plans->method == BY_PROBES)
        choice->plans->start = time_columns(layout, choice->plans->start.column, ROLE_START);
    else
        choose_marks(choice, layout);
    return true;
}
