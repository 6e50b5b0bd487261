/*
 * Exports put titles and notes above the table, so the header is the early row that scores best:
 * it holds no date or duration, and has many cells and known names.
 *
 *     Outages in April          scores 3: one cell, with a known word
 *     Exported,2025-05-01       holds a date, so it is no header
 *     Service,Start,Duration    scores 7: three cells, two of them known
 *     ,,(min)                   gives 'Duration' its unit
 *     api,2025-04-03 10:00,30   the first row of data
 *
 * Each column's cells are then counted by kind, as evidence for columns.c.
 */
#include "sim/history/layout.h"
#include "common/units.h"

#include "fib/retry/fibretry.h"
#include "sim/history/duration.h"
#include "sim/history/timestamp.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A title of one cell, with a word such as "outages" in it, scores 3 as a header. */
enum { HEADER_WITHIN_ROWS = 100, MOST_PREAMBLE_ROWS = 3, TITLE_SCORE = 3, LABELS_LISTED = 10 };

static size_t count_values(const Row *row)
{
    size_t values = 0;
    for (size_t c = 0; c < row->extent; c++)
        values += duration_parse(row_cell(row, c), 1, DECIMAL_POINT, &(Duration){0}) ||
                  timestamp_parse(row_cell(row, c), DAY_FIRST, &(Timestamp){0});
    return values;
}

/* A time that cannot be read is still no name and no unit. */
static bool holds_data(const Row *row)
{
    for (size_t c = 0; c < row->extent; c++) {
        const Span cell = row_cell(row, c);
        for (size_t i = 2; i < cell.length && is_digit(*cell.start); i++)
            if (cell.start[i - 1] == ':' && is_digit(cell.start[i - 2]) && is_digit(cell.start[i]))
                return true;
    }
    return count_values(row) > 0;
}

static bool is_asked_for(Span name, const HistoryOptions *options)
{
    const char *const asked[] = {options->duration_column, options->start_column,
                                 options->end_column, options->time_column, options->status_column};
    for (size_t i = 0; i < COUNT_OF(asked); i++)
        if (asked[i] && !is_digit(*asked[i]) && span_equal(name, span_of(asked[i])))
            return true;
    return false;
}

static bool is_rule(const Row *row)
{
    for (size_t i = 0; i < row->ends[row->extent - 1]; i++)
        if (!strchr("-=:+`", row->text[i]))
            return false;
    return row->ends[row->extent - 1] >= 3;
}

/* How much a row looks like the header: 1 for each filled cell, and 2 more for a known name. */
static size_t header_score(const Row *row, const HistoryOptions *options, bool after_values)
{
    size_t filled = 0;
    size_t known = 0;
    for (size_t c = 0; c < row->extent; c++) {
        const Span name = row_cell(row, c);
        const Meaning meaning = name_meaning(name);
        filled += name.length > 0;
        known += meaning.rank[ROLE_DURATION] > RANK_WEAK || meaning.rank[ROLE_START] > 0 ||
                 meaning.rank[ROLE_END] > 0 || is_asked_for(name, options) ||
                 (after_values && (meaning.rank[ROLE_DURATION] > 0 ||
                                   meaning.topic == TOPIC_STATUS || meaning.topic == TOPIC_UP));
    }
    if (is_rule(row) || holds_data(row) || (known == 0 && after_values))
        return 0;
    return filled + 2 * known;
}

static void find_header(Layout *layout, const HistoryOptions *options)
{
    const Preview *preview = layout->preview;
    size_t best = 0;
    size_t value_rows = 0;
    size_t wide_rows = 0;
    size_t widest_values = 0;
    for (size_t i = 0; i < preview->count && i < HEADER_WITHIN_ROWS; i++) {
        const Row *row = &preview->rows[i];
        if (layout->header && layout_is_decoration(layout, row))
            continue;
        const size_t score = header_score(row, options, value_rows > 0);
        /* A few rows like "Exported,2025-07-01" may precede the header; many are the data. */
        const bool is_first =
            value_rows == 0 || row->extent > widest_values ||
            (value_rows <= MOST_PREAMBLE_ROWS && best <= TITLE_SCORE && row->extent > 1);
        if (score > 0 && is_first && score >= best + (value_rows > 0)) {
            best = score;
            layout->header = row;
            layout->first_row = i + 1;
        } else if (count_values(row) > 0) {
            value_rows++;
            wide_rows += row->extent > 1;
            widest_values = row->extent > widest_values ? row->extent : widest_values;
        }
    }
    /* One cell above wider rows is a title, and the table has no header. */
    if (layout->header && layout->header->width == 1 && wide_rows * 2 > value_rows)
        layout->header = NULL;
}

/* What a row of units says under a column that has none: "-", "text", "[UTC]". */
static bool is_unit_filler(Span cell)
{
    return span_in(cell, "- unit units text string utc") ||
           (cell.length > 0 && (*cell.start == '(' || *cell.start == '['));
}

/* Takes the units from a row beside the header, such as ",,(min)" or "Times in minutes". */
static bool take_units(Layout *layout, const Row *row)
{
    bool has_unit = false;
    bool has_prose = false;
    if (holds_data(row))
        return false;
    for (size_t c = 0; c < layout->column_count; c++) {
        const Meaning said = name_meaning(row_cell(row, c));
        Meaning *meaning = &layout->columns[c].meaning;
        const Span cell = row_cell(row, c);
        has_prose |=
            cell.length > 0 && !is_unit_filler(cell) && said.rank[ROLE_DURATION] != RANK_WEAK;
        if (said.rank[ROLE_DURATION] != RANK_WEAK)
            continue;
        has_unit = true;
        if (meaning->unit == 0)
            meaning->unit = said.unit;
    }
    return has_unit || !has_prose;
}

void column_list_add(ColumnList *list, size_t column)
{
    if (list->count < MOST_LISTED)
        list->columns[list->count++] = column;
}

bool column_mostly(const Column *column, size_t count)
{
    return count > 0 && count * 2 >= column->filled;
}

bool column_is_clock(const Column *column)
{
    return column_mostly(column, column->clocks);
}

bool column_is_date(const Column *column)
{
    return column->dates > 0 && column->dates >= column->stamps;
}

bool column_is_time_of_day(const Column *column, const Layout *layout)
{
    const bool rises = layout->column_count > 1 && column->clocks > 3 &&
                       column->rising_clocks * 10 >= column->clocks * 9;
    return column->clocks > 0 && column->clocks >= column->durations &&
           (rises || column->late_clocks * 2 > column->clocks);
}

double layout_gap(const Row *row, size_t column)
{
    Timestamp above;
    Timestamp stamp;
    return timestamp_parse(row_cell(row - 1, column), DAY_FIRST, &above) &&
                   timestamp_parse(row_cell(row, column), DAY_FIRST, &stamp)
               ? timestamp_between(&above, &stamp)
               : (double)NAN;
}

static void profile_duration(Column *column, Span cell, const Duration *duration)
{
    column->durations++;
    column->with_units += !duration->is_bare;
    column->brief += !duration->is_bare && duration->seconds > 0 && duration->seconds < 1;
    if (!duration->is_bare || memchr(cell.start, ':', cell.length))
        return;
    column->numbers++;
    column->wholes += duration->seconds == floor(duration->seconds);
    column->largest = fmax(column->largest, duration->seconds);
}

static void profile_stamp(Column *column, const Timestamp *stamp)
{
    const Meaning *meaning = &column->meaning;
    column->stamps += !stamp->is_serial || meaning->rank[ROLE_START] + meaning->rank[ROLE_END] > 0;
    column->serials += stamp->is_serial;
    column->dates += stamp->has_date && stamp->second == 0;
    if (stamp->has_date)
        return;
    column->clocks++;
    column->late_clocks += stamp->second >= 6 * SECONDS_PER_HOUR;
    column->rising_clocks += stamp->second > column->last_clock || column->clocks == 1;
    column->last_clock = stamp->second;
}

static void profile_cell(Column *column, Span cell)
{
    if (span_is_missing(cell))
        return;
    if (column->filled++ == 0)
        column->sample = cell;
    Duration duration;
    Timestamp stamp;
    if (duration_parse(cell, 1, DECIMAL_POINT, &duration))
        profile_duration(column, cell, &duration);
    if (timestamp_parse(cell, DAY_FIRST, &stamp))
        profile_stamp(column, &stamp);
    else if (column->unreadable.length == 0)
        column->unreadable = cell;
    for (Notation notation = IN_WORDS; notation < NOTATIONS; notation++)
        column->states[notation] += state_of(cell, notation) != STATE_UNKNOWN;
    column->no_outages += state_is_no_outage(cell);
    column->downs += span_in(cell, "down offline unavailable");
}

bool layout_find(Layout *layout, const Preview *preview, const HistoryOptions *options,
                 Error *error)
{
    *layout = (Layout){.preview = preview, .column_count = 1};
    const RowSource *source = &preview->source;
    if (source->has_header)
        layout->header = &preview->rows[layout->first_row++];
    else
        find_header(layout, options);
    for (size_t i = 0; i < preview->count; i++)
        if (preview->rows[i].extent > layout->column_count)
            layout->column_count = preview->rows[i].extent;
    layout->columns = calloc(layout->column_count, sizeof *layout->columns);
    if (!layout->columns)
        return fail_memory(error);
    for (size_t c = 0; c < layout->column_count; c++) {
        Column *column = &layout->columns[c];
        column->name = layout->header ? row_cell(layout->header, c) : (Span){"", 0};
        column->meaning = source->decoys && source->decoys[c] ? (Meaning){.is_decoy = true}
                                                              : name_meaning(column->name);
        column->sample = column->unreadable = (Span){"", 0};
    }
    if (layout->header && !source->has_header && layout->first_row < preview->count)
        layout->first_row += take_units(layout, &preview->rows[layout->first_row]);
    if (layout->header && layout->header > preview->rows)
        take_units(layout, layout->header - 1);
    for (const Row *row = layout_rows(layout); row < layout_rows_end(layout); row++) {
        const size_t extent = layout_is_decoration(layout, row) ? 0 : row->extent;
        for (size_t c = 0; c < extent; c++)
            profile_cell(&layout->columns[c], row_cell(row, c));
    }
    for (size_t c = 0; c < layout->column_count; c++)
        layout->columns[c].is_sparse =
            layout->columns[c].filled * 2 < preview->count - layout->first_row;
    return layout->first_row < preview->count ||
           fail_input(error, "the file has no rows of dates or durations; it needs one for each "
                             "outage");
}

ColumnLabel layout_label(const Layout *layout, size_t column)
{
    ColumnLabel label;
    const Span name = layout->columns[column].name;
    if (name.length > 0)
        snprintf(label.text, sizeof label.text, "'%.*s'", SPAN_ARGS(name));
    else
        snprintf(label.text, sizeof label.text, "column %zu", column + 1);
    return label;
}

void layout_list(GString *out, const Layout *layout, bool with_samples)
{
    for (size_t c = 0; c < layout->column_count && c < LABELS_LISTED; c++) {
        g_string_append(out, list_separator(c, layout->column_count, " and "));
        g_string_append(out, layout_label(layout, c).text);
        const Span sample = layout->columns[c].sample;
        if (with_samples)
            g_string_append_printf(out, " (%.*s)",
                                   SPAN_ARGS(sample.length > 0 ? sample : span_of("empty")));
    }
    if (layout->column_count > LABELS_LISTED)
        g_string_append_printf(out, " and %zu more", layout->column_count - LABELS_LISTED);
}

bool layout_column(const Layout *layout, const char *flag, Span name, size_t *column, Error *error)
{
    name = span_bare(name);
    size_t matches = 0;
    for (size_t c = 0; c < layout->column_count; c++)
        if (span_equal(name, layout->columns[c].name) && matches++ == 0)
            *column = c;
    if (matches > 0)
        return matches == 1 ||
               fail_input(error, "%zu columns are named '%.*s'; give %s a number, such as %zu",
                          matches, SPAN_ARGS(name), flag, *column + 1);
    uint64_t number = 0;
    if (!fibretry_read_count(name.start, name.length, &number) && number >= 1 &&
        number <= layout->column_count) {
        *column = (size_t)number - 1;
        return true;
    }
    g_autoptr(GString) labels = g_string_new("");
    layout_list(labels, layout, false);
    error_set(error, ERROR_INPUT, "%s '%.*s' is no column; the file has %s", flag, SPAN_ARGS(name),
              labels->str);
    return false;
}

bool layout_columns(const Layout *layout, const char *flag, const char *names, ColumnList *list,
                    Error *error)
{
    *list = (ColumnList){.count = 1};
    if (layout_column(layout, flag, span_of(names), list->columns, &(Error){0}))
        return true;
    list->count = 0;
    for (Span rest = span_of(names); rest.start; list->count++) {
        if (list->count == MOST_LISTED)
            return fail_input(error, "%s '%.80s' joins too many columns; the limit is %d", flag,
                              names, MOST_LISTED);
        if (!layout_column(layout, flag, span_cut(&rest, '+'), &list->columns[list->count], error))
            return false;
    }
    return true;
}

bool layout_is_decoration(const Layout *layout, const Row *row)
{
    const Span first = row_cell(row, 0);
    if (is_rule(row) || (row->extent == 1 && first.length > 0 && *first.start == '#'))
        return true;
    size_t same = 0;
    while (layout->header && same < row->extent &&
           span_equal(row_cell(row, same), row_cell(layout->header, same)))
        same++;
    return layout->header && same == layout->header->extent;
}
