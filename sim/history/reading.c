/* One pass over the file, which turns every row into a duration as each plan says. */
#include "sim/history/input.h"

#include <math.h>
#include <string.h>

/* Durations become whole nanoseconds in 63 bits. */
static const double SHORTEST_OUTAGE = 0.5e-9, LONGEST_OUTAGE = 9e9;

/* So long an outage suggests a year read in the wrong place, or a start that was never set. */
static const double SUSPECT_LENGTH = 300.0 * SECONDS_PER_DAY;

enum { MOST_CLOSING_ROWS = 10 };

static const SkipReason KEPT = SKIP_REASONS;

#define TOTALS "total totals subtotal grand_total total_downtime sum summe gesamt 合计 总计"
#define AVERAGES "average avg mean median"
#define MAINTENANCE "maintenance under_maintenance scheduled_maintenance planned_maintenance"

typedef struct {
    const Input *in;
    Reading *first, *end;
    GHashTable *records; /* a hash of each that has been seen */
    GHashTable *targets; /* from a name to its probes */
    GString *name;
    GPtrArray *probes; /* of each target */
    Reading *reading;  /* the one whose turn it is */
    const Row *row;
    bool has_zone;
    Timestamp origin; /* the first probe's */
} Pass;

static const char *remember(Example example, const Pass *pass, const char *cell)
{
    if (!*example)
        snprintf(example, sizeof(Example), "'%.60s' on %s %zu", cell, pass->in->source.numbered,
                 pass->row->line);
    return example;
}

/* For a cell that is needed. Elsewhere, invalid bytes change no figure. */
static bool check_encoding(const Pass *pass, const char *cell)
{
    return pass->in->options->encoding || !strstr(cell, "\ufffd") ||
           refuse(pass->in, "%s is not UTF-8; name --encoding, such as windows-1252",
                  remember((Example){0}, pass, cell));
}

static SkipReason reject(const Pass *pass, const char *cell)
{
    if (cell_is_missing(cell))
        return SKIP_OPEN;
    check_encoding(pass, cell);
    remember(pass->reading->unreadable, pass, cell);
    return SKIP_UNREADABLE;
}

/* Notes what a cell shows. False if that contradicts the convention that the user gave. */
static bool note_convention(const Pass *pass, const char *cell, unsigned shows, Convention given)
{
    const unsigned either = EITHER_MARK | EITHER_ORDER;
    pass->reading->shows |= shows;
    if (shows & either)
        remember(pass->reading->ambiguous, pass, cell);
    return given == CONVENTION_UNKNOWN || (shows & ~either & ~(unsigned)given) == 0;
}

/* Adds a cell to `seconds`. `unit` is 0 if it is unknown. */
static SkipReason add_length(const Pass *pass, size_t column, double unit, double *seconds)
{
    const char *cell = row_cell(pass->row, column);
    Duration duration;
    if (!duration_parse(cell, unit > 0 ? unit : 1, pass->reading->plan.convention, &duration) ||
        !note_convention(pass, cell, duration.shows, pass->in->options->decimal))
        return reject(pass, cell);
    if (duration.is_bare && duration.seconds > 0)
        remember(pass->reading->bare, pass, cell);
    if (duration.is_bare && duration.seconds > 0 && unit == 0)
        error_set(&pass->reading->error, ERROR_INPUT,
                  "the unit is unknown; name --unit %s for %s, in %s",
                  strchr(cell, ':') ? "h (h:mm) or m (m:ss)" : "s, ms, m, h or d",
                  remember((Example){0}, pass, cell), pass->in->columns[column].label);
    *seconds += duration.seconds;
    return KEPT;
}

/* Each part of a sum is in the unit of its name. An empty one counts as zero, unless all are. */
static SkipReason read_duration(const Pass *pass, double *seconds)
{
    /* Trackers fill in an open incident's duration so far, and leave only its end empty. */
    const Input *in = pass->in;
    if (in->end_column != NO_COLUMN && cell_is_missing(row_cell(pass->row, in->end_column)))
        return SKIP_OPEN;
    const Plan *plan = &pass->reading->plan;
    SkipReason reason = SKIP_OPEN;
    for (size_t i = 0; i < plan->parts.count && reason != SKIP_UNREADABLE; i++) {
        const double named =
            plan->parts.count > 1 ? in->columns[plan->parts.at[i]].meaning.unit : 0;
        const double unit = named > 0 ? named : i > 0 ? in->options->unit : plan->unit;
        const SkipReason part = add_length(pass, plan->parts.at[i], unit, seconds);
        reason = part == SKIP_OPEN ? reason : part;
    }
    return reason;
}

static SkipReason read_relative(const Pass *pass, double *seconds)
{
    const Plan *plan = &pass->reading->plan;
    double start = 0;
    if (add_length(pass, plan->start.column, plan->unit, &start) != KEPT)
        return SKIP_UNREADABLE;
    const SkipReason reason = add_length(pass, plan->end.column, plan->unit, seconds);
    *seconds = round((*seconds - start) * 1e6) / 1e6;
    pass->reading->has_times = true;
    return reason;
}

static SkipReason read_moment(const Pass *pass, TimeColumns moment, Timestamp *stamp)
{
    const Convention order = pass->reading->plan.convention;
    const char *cell = row_cell(pass->row, moment.column);
    if (!timestamp_parse(cell, order, stamp) ||
        !note_convention(pass, cell, stamp->shows, pass->in->options->date_order))
        return strcmp(cell, "0") == 0 ? SKIP_OPEN : reject(pass, cell);
    if (moment.clock != NO_COLUMN) {
        const char *time = row_cell(pass->row, moment.clock);
        const Timestamp date = *stamp;
        if (!timestamp_parse(time, order, stamp) || stamp->has_date)
            return reject(pass, time);
        stamp->day = date.day;
        stamp->has_date = date.has_date;
    }
    if (!stamp->zone.is_known && !*stamp->zone.abbreviation) {
        const char *zone = row_cell(pass->row, moment.zone);
        stamp->zone = pass->in->zone;
        if (!cell_is_missing(zone) && !timestamp_parse_zone(zone, &stamp->zone))
            return reject(pass, zone);
    }
    pass->reading->has_times |= stamp->has_time;
    return KEPT;
}

static SkipReason read_interval(const Pass *pass, double *seconds)
{
    Reading *reading = pass->reading;
    Timestamp start;
    Timestamp end;
    SkipReason reason = read_moment(pass, reading->plan.start, &start);
    if (reason != KEPT)
        return reason == SKIP_OPEN ? SKIP_NO_START : reason;
    reason = read_moment(pass, reading->plan.end, &end);
    if (reason != KEPT)
        return reason;
    if (!timestamp_are_comparable(&start, &end))
        return SKIP_HALF_ZONED;
    const bool is_dated = start.has_date && end.has_date;
    if (!is_dated)
        end.day = start.day;
    *seconds = timestamp_between(&start, &end);
    if (*seconds < 0)
        *seconds += (double)timestamp_fold(&end);
    if (*seconds < 0 && !is_dated)
        *seconds += SECONDS_PER_DAY;
    if (start.has_short_year && fabs(*seconds) > SUSPECT_LENGTH && llabs(start.day) > 1)
        remember(reading->years_apart, pass, row_cell(pass->row, reading->plan.start.column));
    reading->lacks_dates |= !is_dated;
    return KEPT;
}

static GArray *probes_of_target(Pass *pass)
{
    const ColumnList *columns = &pass->in->targets;
    g_string_truncate(pass->name, 0);
    for (size_t i = 0; i < columns->count; i++)
        g_string_append_c(g_string_append(pass->name, row_cell(pass->row, columns->at[i])), '\t');
    GArray *probes = g_hash_table_lookup(pass->targets, pass->name->str);
    if (!probes) {
        check_encoding(pass, pass->name->str);
        probes = g_array_new(false, false, sizeof(Probe));
        g_hash_table_insert(pass->targets, g_strdup(pass->name->str), probes);
        g_ptr_array_add(pass->probes, probes);
    }
    return probes;
}

static SkipReason read_probe(Pass *pass)
{
    const Input *in = pass->in;
    Reading *reading = pass->reading;
    const Row *row = pass->row;
    const char *when = row_cell(row, reading->plan.start.column);
    Timestamp stamp;
    const SkipReason reason = read_moment(pass, reading->plan.start, &stamp);
    if (reason != KEPT || !stamp.has_date)
        return reason == KEPT ? reject(pass, when) : reason == SKIP_OPEN ? SKIP_NO_START : reason;
    const State state = probe_state(pass->in, row);
    const char *cell = row_cell(row, pass->in->status);
    if (state == STATE_UNKNOWN && check_encoding(pass, cell))
        error_set(in->error, ERROR_INPUT,
                  "%s is neither up nor down; name each good state with --up",
                  remember((Example){0}, pass, cell));
    for (const size_t *c = in->watched.at; c < in->watched.at + in->watched.count; c++)
        if (*row_cell(row, *c) && strcmp(row->cells[*c], in->columns[*c].sample) != 0)
            refuse_as_target(in, *c);
    if (state == STATE_UNKNOWN || state == STATE_BLANK)
        return SKIP_UNREADABLE;
    if (pass->probes->len == 0)
        pass->origin = stamp;
    if (!timestamp_are_comparable(&pass->origin, &stamp))
        return SKIP_HALF_ZONED;
    pass->has_zone |= stamp.zone.is_known;
    const Probe probe = {timestamp_between(&pass->origin, &stamp), (uint32_t)row->line,
                         (int16_t)(timestamp_fold(&stamp) / SECONDS_PER_MINUTE), (uint8_t)state,
                         pass->in->source.is_ping && *row_cell(row, PING_OVERDUE)};
    GArray *probes = probes_of_target(pass);
    if (stamp.has_short_year && probes->len > 0 &&
        fabs(probe.time - g_array_index(probes, Probe, probes->len - 1).time) > SUSPECT_LENGTH)
        remember(reading->years_apart, pass, when);
    g_array_append_val(probes, probe);
    return state == STATE_PAUSED ? SKIP_UP : KEPT;
}

/* Every != must hold, and for each column that has an =, one of them. */
static bool passes_filters(const Pass *pass)
{
    const Filter *filters = pass->in->filters;
    const Filter *end = filters + pass->in->options->filter_count;
    for (const Filter *filter = filters; filter < end; filter++) {
        const char *cell = row_cell(pass->row, filter->column);
        if (!g_str_is_ascii(filter->value))
            check_encoding(pass, cell);
        bool matches = false;
        for (const Filter *f = filters; f < end; f++)
            matches |= f->column == filter->column && f->excludes == filter->excludes &&
                       g_ascii_strcasecmp(cell, f->value) == 0;
        if (matches == filter->excludes)
            return false;
    }
    return true;
}

/* Whether the row begins with one of the words, and goes on with no date. */
static bool is_summary(const Input *in, const Row *row, const char *words)
{
    size_t c = 0;
    while (!*row->cells[c])
        c++;
    if (g_ascii_isdigit(*row->cells[c]) || c >= in->column_count)
        return false;
    Word label = {0};
    memcpy(label.text, row->cells[c], MIN(strcspn(row->cells[c], ":"), sizeof label.text - 1));
    /* "Average" is also one of Zabbix's severities, and "Total" may be an impact. */
    bool is_so = cell_in(label.text, words) && in->columns[c].meaning.topic != TOPIC_SEVERITY;
    for (; is_so && c < MIN(row->extent, in->column_count); c++)
        is_so = !in->columns[c].is_dated || isnan(layout_gap(row, c, row, c));
    return is_so;
}

/* Goes by a 64-bit FNV-1a hash of the cells. */
static bool is_repeat(const Pass *pass)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t c = 0; c < pass->row->extent; c++) {
        const char *at = pass->row->cells[c];
        do
            hash = (hash ^ (unsigned char)*at) * 0x100000001b3;
        while (*at++);
    }
    return !g_hash_table_add(pass->records, GSIZE_TO_POINTER(hash));
}

/* Relative times may be written as dates in 1970 too, but then the outage is not decades long. */
static bool starts_at_epoch(const Pass *pass, double seconds)
{
    const char *cell = row_cell(pass->row, pass->in->start_column);
    Timestamp start;
    return seconds > SUSPECT_LENGTH &&
           (!strcmp(cell, "0") ||
            (timestamp_parse(cell, DAY_FIRST, &start) && start.has_date && llabs(start.day) <= 1));
}

/* What rules a row out, whatever the plan. */
static SkipReason screen_row(const Pass *pass)
{
    const Input *in = pass->in;
    const Row *row = pass->row;
    if (in->header && row->extent > in->header->width)
        return SKIP_TOO_WIDE;
    if (pass->first->plan.method == BY_PROBES)
        return passes_filters(pass) ? KEPT : SKIP_FILTERED;
    if (is_summary(in, row, TOTALS))
        return SKIP_TOTAL;
    if (!passes_filters(pass))
        return SKIP_FILTERED;
    if (in->status != NO_COLUMN && state_is_no_outage(row_cell(row, in->status)))
        return SKIP_UP;
    for (size_t i = 0; i < in->labels.count; i++)
        if (cell_in(row_cell(row, in->labels.at[i]), MAINTENANCE))
            return SKIP_MAINTENANCE;
    return in->has_id && is_repeat(pass) ? SKIP_REPEAT : KEPT;
}

static SkipReason read_outage(const Pass *pass, double *seconds)
{
    static SkipReason (*const read[])(const Pass *, double *) = {read_duration, read_relative,
                                                                 read_interval};
    const SkipReason reason = read[pass->reading->plan.method](pass, seconds);
    if (reason != KEPT)
        return reason;
    if (*seconds < SHORTEST_OUTAGE)
        return *seconds < 0 ? SKIP_BACKWARDS : SKIP_ZERO;
    if (starts_at_epoch(pass, *seconds))
        return SKIP_NO_START;
    return *seconds < LONGEST_OUTAGE ? KEPT : SKIP_UNREADABLE;
}

static void read_row(Pass *pass, SkipReason reason)
{
    Reading *reading = pass->reading;
    const Row *row = pass->row;
    const bool is_list = reading->plan.method != BY_PROBES;
    double seconds = 0;
    if (reason == KEPT)
        reason = is_list ? read_outage(pass, &seconds) : read_probe(pass);
    g_array_append_vals(reading->seconds, &(double){reason == KEPT ? seconds : 0}, is_list);

    /* An average or a note, such as "Saved by Jo", closes the file unless an outage follows. */
    const bool is_note = reason == SKIP_UNREADABLE && row->extent == 1 &&
                         !g_ascii_isdigit(**row->cells) && strchr(*row->cells, ' ');
    const bool may_close = is_note || (is_list && is_summary(pass->in, row, AVERAGES));
    if (may_close && !reading->is_closing)
        reading->closed = reading->history;
    reading->is_closing = may_close || (reading->is_closing && reason != KEPT);
    if (reading->is_closing)
        skipped_add(&reading->closed.skipped[SKIP_TOTAL], row->line);
    if (reason == KEPT)
        reading->history.count++;
    else
        skipped_add(&reading->history.skipped[reason], row->line);
    rows_check_count(++reading->history.rows, pass->in->error);
}

static bool on_row(void *context, const Row *row, Error *error)
{
    Pass *pass = context;
    if (row->line < pass->in->rows->line || layout_is_decoration(pass->in, row))
        return true;
    pass->row = row;
    const SkipReason reason = screen_row(pass);
    for (pass->reading = pass->first; pass->reading < pass->end; pass->reading++)
        if (pass->reading->error.kind == ERROR_NONE)
            read_row(pass, reason);
    return error->kind == ERROR_NONE;
}

bool readings_make(Reading *readings, size_t count, const Input *in)
{
    g_autoptr(GHashTable) records = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) targets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) probes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GString) name = g_string_new("");
    Pass pass = {in, readings, readings + count, records, targets, name, .probes = probes};
    for (Reading *r = readings; r < pass.end; r++) {
        g_clear_pointer(&r->seconds, g_array_unref);
        *r = (Reading){r->plan, .history.numbered = in->source.numbered};
        r->seconds = g_array_new(false, false, sizeof(double));
    }
    if (!in->source.each(&in->source, on_row, &pass, in->error))
        return false;
    for (Reading *r = readings; r < pass.end; r++) {
        if (r->is_closing && r->history.rows - r->closed.rows <= MOST_CLOSING_ROWS) {
            g_array_set_size(r->seconds, (guint)MIN(r->seconds->len, r->closed.rows));
            r->closed.rows = r->history.rows;
            r->history = r->closed;
        }
    }
    return readings->plan.method != BY_PROBES ||
           probes_find_outages(readings, probes, pass.has_zone, in);
}
