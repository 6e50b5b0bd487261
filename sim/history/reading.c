#include "sim/history/reading.h"

#include "sim/history/cells/duration.h"
#include "sim/history/cells/timestamp.h"
#include "sim/history/probes.h"
#include "sim/history/remarks.h"

#include <math.h>
#include <string.h>

/* Durations become whole nanoseconds in 63 bits. */
static const double SHORTEST_OUTAGE = 0.5e-9, LONGEST_OUTAGE = 9e9;

/* So long an outage suggests a year read in the wrong place, or a start that was never set. */
static const double SUSPECT_LENGTH = 300.0 * SECONDS_PER_DAY;

enum { MOST_CLOSING_ROWS = 10 };

static const SkipReason KEPT = SKIP_REASONS;

typedef struct {
    size_t index, line;
    SkipReason reason; /* if an outage follows it */
} ClosingRow;

typedef struct {
    const Layout *layout;
    const Choice *choice;
    const Zone *zone;
    Error *error; /* why no plan works */
    Reading *first, *end;
    Reading *reading; /* of those, the one whose turn it is */
    const Row *row;
    GHashTable *records; /* a hash of each that has been seen */
    GHashTable *targets; /* from a name to its probes */
    GString *name;
    ProbeLog log;
    Timestamp origin; /* the first probe's */
} Pass;

static void remember(Example example, const Pass *pass, const char *cell)
{
    if (!*example)
        snprintf(example, sizeof(Example), "'%.60s' %s %zu", cell,
                 history_place(&pass->reading->history), pass->row->line);
}

/* For a cell that is needed. Elsewhere, invalid bytes change no figure. */
static void check_encoding(const Pass *pass, const char *cell)
{
    if (!pass->layout->options->encoding && strstr(cell, "\ufffd"))
        error_set(pass->error, ERROR_INPUT,
                  "'%.60s' %s %zu is not UTF-8; name --encoding, such as windows-1252", cell,
                  history_place(&pass->reading->history), pass->row->line);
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
        !note_convention(pass, cell, duration.shows, pass->layout->options->decimal))
        return reject(pass, cell);
    if (duration.is_bare && duration.seconds > 0)
        remember(pass->reading->bare, pass, cell);
    if (duration.is_bare && duration.seconds > 0 && unit == 0)
        error_set(&pass->reading->error, ERROR_INPUT,
                  "the unit is unknown; name --unit %s for '%.60s' %s %zu, in %s",
                  strchr(cell, ':') ? "h (h:mm) or m (m:ss)" : "s, ms, m, h or d", cell,
                  history_place(&pass->reading->history), pass->row->line,
                  pass->layout->columns[column].label);
    *seconds += duration.seconds;
    return KEPT;
}

/* Each part of a sum is in the unit of its name. An empty one counts as zero, unless all are. */
static SkipReason read_duration(const Pass *pass, double *seconds)
{
    /* Trackers fill in an open incident's duration so far, and leave only its end empty. */
    if (pass->choice->end != NO_COLUMN && cell_is_missing(row_cell(pass->row, pass->choice->end)))
        return SKIP_OPEN;
    const Plan *plan = &pass->reading->plan;
    if (plan->parts.count == 1)
        return add_length(pass, *plan->parts.columns, plan->unit, seconds);
    SkipReason reason = SKIP_OPEN;
    for (size_t i = 0; i < plan->parts.count && reason != SKIP_UNREADABLE; i++) {
        const double named = pass->layout->columns[plan->parts.columns[i]].meaning.unit;
        const SkipReason part = add_length(
            pass, plan->parts.columns[i], named > 0 ? named : pass->layout->options->unit, seconds);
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
        !note_convention(pass, cell, stamp->shows, pass->layout->options->date_order))
        return strcmp(cell, "0") == 0 ? SKIP_EPOCH : reject(pass, cell);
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
        stamp->zone = *pass->zone;
        if (!cell_is_missing(zone) && !timestamp_parse_zone(zone, &stamp->zone))
            return reject(pass, zone);
    }
    pass->reading->has_times |= stamp->has_time;
    pass->reading->has_serials |= stamp->is_serial;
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
        return reason == SKIP_EPOCH ? SKIP_OPEN : reason;
    if (!timestamp_are_comparable(&start, &end))
        return SKIP_HALF_ZONED;
    const bool is_dated = start.has_date && end.has_date;
    if (!is_dated)
        end.day = start.day;
    *seconds = timestamp_between(&start, &end);
    if (*seconds < 0)
        *seconds += (double)timestamp_fold(&end);
    if (*seconds < 0 && !is_dated) {
        end.day++;
        *seconds = timestamp_between(&start, &end);
    }
    if (start.has_short_year && fabs(*seconds) > SUSPECT_LENGTH && llabs(start.day) > 1)
        remember(reading->years_apart, pass, row_cell(pass->row, reading->plan.start.column));
    reading->lacks_dates |= !is_dated;
    return KEPT;
}

static GArray *probes_of_target(Pass *pass)
{
    const ColumnList *columns = &pass->choice->targets;
    g_string_truncate(pass->name, 0);
    for (size_t i = 0; i < columns->count; i++)
        g_string_append_c(g_string_append(pass->name, row_cell(pass->row, columns->columns[i])),
                          '\n');
    GArray *probes = g_hash_table_lookup(pass->targets, pass->name->str);
    if (!probes) {
        for (size_t i = 0; i < columns->count; i++)
            check_encoding(pass, row_cell(pass->row, columns->columns[i]));
        probes = g_array_new(false, false, sizeof(Probe));
        g_hash_table_insert(pass->targets, g_strdup(pass->name->str), probes);
        g_ptr_array_add(pass->log.targets, probes);
    }
    return probes;
}

static SkipReason read_probe(Pass *pass)
{
    Reading *reading = pass->reading;
    const Row *row = pass->row;
    const char *when = row_cell(row, reading->plan.start.column);
    Timestamp stamp;
    const SkipReason reason = read_moment(pass, reading->plan.start, &stamp);
    if (reason != KEPT || !stamp.has_date)
        return reason == KEPT ? reject(pass, when) : reason == SKIP_OPEN ? SKIP_NO_START : reason;
    const State state = probe_state(pass->layout, pass->choice, row);
    if (state == STATE_UNKNOWN) {
        check_encoding(pass, row_cell(row, pass->choice->status));
        remember(reading->odd_state, pass, row_cell(row, pass->choice->status));
    }
    if (state == STATE_UNKNOWN || state == STATE_BLANK)
        return SKIP_UNREADABLE;
    if (pass->log.targets->len == 0)
        pass->origin = stamp;
    if (!timestamp_are_comparable(&pass->origin, &stamp))
        return SKIP_HALF_ZONED;
    pass->log.has_zone |= stamp.zone.is_known;
    const size_t overdue = pass->layout->source->overdue;
    const Probe probe = {timestamp_between(&pass->origin, &stamp), (uint32_t)row->line,
                         (int16_t)(timestamp_fold(&stamp) / SECONDS_PER_MINUTE), (uint8_t)state,
                         overdue > 0 && *row_cell(row, overdue)};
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
    const Filter *filters = pass->choice->filters;
    const Filter *end = filters + pass->choice->filter_count;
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

/* Whether the row begins with one of the words, and goes on with no date, nor any text unless
 * `or_text`. */
static bool is_summary(const Pass *pass, const char *words, bool or_text)
{
    const Row *row = pass->row;
    size_t first = 0;
    while (!*row->cells[first])
        first++;
    if (g_ascii_isdigit(*row->cells[first]))
        return false;
    Word label = {0};
    g_strlcpy(label.text, row->cells[first],
              MIN(sizeof label.text,
                  strlen(row->cells[first]) + !g_str_has_suffix(row->cells[first], ":")));
    /* "Average" is also one of Zabbix's severities. */
    if (!cell_in(label.text, words) ||
        (!or_text && first < pass->layout->column_count &&
         pass->layout->columns[first].meaning.topic == TOPIC_SEVERITY))
        return false;
    for (size_t c = first + 1; c < row->extent; c++) {
        Timestamp stamp;
        if (!cell_is_missing(row->cells[c]) &&
            !duration_parse(row->cells[c], 1, DECIMAL_POINT, &(Duration){0}) &&
            (!or_text || (timestamp_parse(row->cells[c], DAY_FIRST, &stamp) && stamp.has_date)))
            return false;
    }
    return true;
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

/* Times that count from 1970 as from any moment also end near it, so the outage must be long too.
 */
static bool starts_at_epoch(const Pass *pass, double seconds)
{
    const char *cell = row_cell(pass->row, pass->choice->start);
    Timestamp start;
    return seconds > SUSPECT_LENGTH && pass->reading->plan.method != BY_RELATIVE_TIMES &&
           (strcmp(cell, "0") == 0 ||
            (timestamp_parse(cell, DAY_FIRST, &start) && start.has_date && llabs(start.day) <= 1));
}

/* What rules a row out, whatever the plan. */
static SkipReason screen_row(const Pass *pass)
{
    const Choice *choice = pass->choice;
    const Row *row = pass->row;
    if (pass->layout->header && row->extent > pass->layout->header->width)
        return SKIP_TOO_WIDE;
    if (pass->first->plan.method == BY_PROBES)
        return passes_filters(pass) ? KEPT : SKIP_FILTERED;
    if (is_summary(pass,
                   "total totals subtotal grand_total total_downtime sum summe gesamt 合计 总计",
                   true))
        return SKIP_TOTAL;
    if (!passes_filters(pass))
        return SKIP_FILTERED;
    if (choice->status != NO_COLUMN && state_is_no_outage(row_cell(row, choice->status)))
        return SKIP_UP;
    for (size_t i = 0; i < choice->labels.count; i++)
        if (cell_in(row_cell(row, choice->labels.columns[i]),
                    "maintenance under_maintenance scheduled_maintenance planned_maintenance"))
            return SKIP_MAINTENANCE;
    return choice->has_id && is_repeat(pass) ? SKIP_REPEAT : KEPT;
}

static SkipReason read_outage(Pass *pass, double *seconds)
{
    static SkipReason (*const readers[])(const Pass *,
                                         double *) = {[BY_DURATION] = read_duration,
                                                      [BY_INTERVAL] = read_interval,
                                                      [BY_RELATIVE_TIMES] = read_relative};
    const SkipReason reason = readers[pass->reading->plan.method](pass, seconds);
    if (reason != KEPT)
        return reason;
    if (*seconds < SHORTEST_OUTAGE)
        return *seconds < 0 ? SKIP_BACKWARDS : SKIP_ZERO;
    return starts_at_epoch(pass, *seconds) ? SKIP_EPOCH
           : *seconds < LONGEST_OUTAGE     ? KEPT
                                           : SKIP_UNREADABLE;
}

static void count_row(Reading *reading, size_t line, SkipReason reason)
{
    if (reason == KEPT)
        reading->history.count++;
    else
        skipped_add(&reading->history.skipped[reason], line);
}

/* Counts the rows that were held back: as totals and notes if they close the file.
 */
static void release_closing_rows(Reading *reading, bool are_closing)
{
    for (size_t i = 0; i < reading->closing->len; i++) {
        const ClosingRow *row = &g_array_index(reading->closing, ClosingRow, i);
        count_row(reading, row->line, are_closing ? SKIP_TOTAL : row->reason);
        if (are_closing && row->reason == KEPT)
            g_array_index(reading->seconds, double, row->index) = 0;
    }
    g_array_set_size(reading->closing, 0);
}

static void read_row(Pass *pass, SkipReason reason, bool is_average)
{
    Reading *reading = pass->reading;
    const Row *row = pass->row;
    double seconds = 0;
    if (reason == KEPT)
        reason = reading->plan.method == BY_PROBES ? read_probe(pass) : read_outage(pass, &seconds);
    if (reading->plan.method != BY_PROBES)
        g_array_append_vals(reading->seconds, &(double){reason == KEPT ? seconds : 0}, 1);
    const bool is_note =
        reason == SKIP_UNREADABLE && row->extent == 1 && !g_ascii_isdigit(**row->cells);
    if (is_average || (is_note && (pass->layout->column_count > 1 || strchr(*row->cells, ' ')))) {
        g_array_append_vals(reading->closing,
                            &(ClosingRow){reading->history.rows, row->line, reason}, 1);
    } else {
        if (reason == KEPT && reading->closing->len > 0)
            release_closing_rows(reading, false);
        count_row(reading, row->line, reason);
    }
    rows_check_count(++reading->history.rows, &reading->error);
}

static bool on_row(void *context, const Row *row, Error *error)
{
    Pass *pass = context;
    if (row->line < pass->layout->rows->line || layout_is_decoration(pass->layout, row))
        return true;
    pass->row = row;
    pass->reading = pass->first;
    const SkipReason reason = screen_row(pass);
    const bool is_average =
        pass->first->plan.method != BY_PROBES && is_summary(pass, "average avg mean median", false);
    bool goes_on = false;
    for (; pass->reading < pass->end; pass->reading++) {
        if (pass->reading->error.kind == ERROR_NONE)
            read_row(pass, reason, is_average);
        goes_on |= pass->reading->error.kind == ERROR_NONE;
    }
    return goes_on && error->kind == ERROR_NONE;
}

void readings_make(Reading *readings, size_t count, const Input *input)
{
    const RowSource *source = input->layout.source;
    for (Reading *reading = readings; reading < readings + count; reading++) {
        reading_free(reading);
        *reading = (Reading){reading->plan, .history.counts_records = source->counts_records,
                             .seconds = g_array_new(false, false, sizeof(double)),
                             .closing = g_array_new(false, false, sizeof(ClosingRow))};
    }
    g_autoptr(GHashTable) records = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) targets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) probes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GString) name = g_string_new("");
    Error error = {0};
    Pass pass = {
        &input->layout, &input->choice, &input->zone,
        &error,         readings,       readings + count,
        NULL,           NULL,           records,
        targets,        name,           .log = {probes, .lists_changes = source->lists_changes}};
    source->each(source, on_row, &pass, &error);
    for (Reading *reading = readings; reading < readings + count; reading++) {
        release_closing_rows(reading, reading->closing->len <= MOST_CLOSING_ROWS);
        if (reading->error.kind == ERROR_NONE)
            reading->error = error;
        if (reading->error.kind == ERROR_NONE && reading->plan.method == BY_PROBES) {
            probes_find_outages(&pass.log, reading->seconds, &reading->history, &reading->error);
            reading->history.count = reading->seconds->len;
        }
    }
}

void reading_free(Reading *reading)
{
    g_clear_pointer(&reading->seconds, g_array_unref);
    g_clear_pointer(&reading->closing, g_array_unref);
}
