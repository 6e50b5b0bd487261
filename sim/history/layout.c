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
 */
#include "sim/history/layout.h"

#include "common/units.h"
#include "sim/history/cells/duration.h"
#include "sim/history/cells/timestamp.h"

#include <math.h>
#include <string.h>

/* A title of one cell, with a word such as "outages" in it, scores 3 as a header. */
enum { HEADER_WITHIN_ROWS = 100, MOST_PREAMBLE_ROWS = 3, TITLE_SCORE = 3, LABELS_LISTED = 10 };

static const double EVEN_GAPS_DIFFER_BY = 0.1;

static bool has_values(const Row *row)
{
    for (size_t c = 0; c < row->extent; c++)
        if (duration_parse(row->cells[c], 1, DECIMAL_POINT, &(Duration){0}) ||
            timestamp_parse(row->cells[c], DAY_FIRST, &(Timestamp){0}))
            return true;
    return false;
}

/* A time that cannot be read is still no name and no unit. */
static bool holds_data(const Row *row)
{
    for (size_t c = 0; c < row->extent; c++) {
        const char *colon = g_ascii_isdigit(*row->cells[c]) ? strchr(row->cells[c], ':') : NULL;
        if (colon && g_ascii_isdigit(colon[-1]) && g_ascii_isdigit(colon[1]))
            return true;
    }
    return has_values(row);
}

static bool is_rule(const Row *row)
{
    size_t length = 0;
    for (size_t c = 0; c < row->extent; c++) {
        if (row->cells[c][strspn(row->cells[c], "-=:+`")])
            return false;
        length += strlen(row->cells[c]);
    }
    return length >= 3;
}

bool layout_is_decoration(const Layout *layout, const Row *row)
{
    size_t same = 0;
    while (layout->header && same < row->extent &&
           g_ascii_strcasecmp(row->cells[same], row_cell(layout->header, same)) == 0)
        same++;
    return (layout->header && same == layout->header->extent) || is_rule(row) ||
           (row->extent == 1 && *row->cells[0] == '#');
}

/* How much a row looks like the header: 1 for each filled cell, and 2 more for a known name. */
static size_t header_score(const Row *row, const HistoryOptions *options, bool after_values)
{
    const char *const asked[] = {options->duration_column, options->start_column,
                                 options->end_column, options->time_column, options->status_column};
    size_t filled = 0;
    size_t known = 0;
    for (size_t c = 0; c < row->extent; c++) {
        const Meaning meaning = name_meaning(row->cells[c]);
        bool is_known =
            meaning.rank[ROLE_DURATION] > RANK_WEAK || meaning.rank[ROLE_START] > 0 ||
            meaning.rank[ROLE_END] > 0 ||
            (after_values && (meaning.rank[ROLE_DURATION] > 0 || meaning.topic == TOPIC_STATUS ||
                              meaning.topic == TOPIC_UP));
        for (size_t i = 0; i < COUNT_OF(asked); i++)
            is_known |= asked[i] && g_ascii_strcasecmp(row->cells[c], asked[i]) == 0;
        filled += *row->cells[c] != '\0';
        known += is_known;
    }
    return is_rule(row) || holds_data(row) || (known == 0 && after_values) ? 0 : filled + 2 * known;
}

static void find_header(Layout *layout)
{
    const Row *top = layout->rows;
    size_t best = 0;
    size_t value_rows = 0;
    size_t wide_rows = 0;
    size_t widest_values = 0;
    for (const Row *row = top; row < layout->end && row - top < HEADER_WITHIN_ROWS; row++) {
        if (layout->header && layout_is_decoration(layout, row))
            continue;
        const size_t score = header_score(row, layout->options, value_rows > 0);
        /* A few rows like "Exported,2025-07-01" may precede the header; many are the data. */
        const bool is_first =
            value_rows == 0 || row->extent > widest_values ||
            (value_rows <= MOST_PREAMBLE_ROWS && best <= TITLE_SCORE && row->extent > 1);
        if (score > 0 && is_first && score >= best + (value_rows > 0)) {
            best = score;
            layout->header = row;
            layout->rows = row + 1;
        } else if (has_values(row)) {
            value_rows++;
            wide_rows += row->extent > 1;
            widest_values = MAX(widest_values, row->extent);
        }
    }
    /* One cell above wider rows is a title, and the table has no header. */
    if (layout->header && layout->header->extent == 1 && wide_rows * 2 > value_rows)
        layout->header = NULL;
}

/* Takes the units from a row beside the header, such as ",,(min)". True if it holds nothing else.
 */
static bool take_units(Layout *layout, const Row *row)
{
    bool has_unit = false;
    bool has_prose = false;
    if (holds_data(row))
        return false;
    for (size_t c = 0; c < row->extent; c++) {
        const Meaning said = name_meaning(row->cells[c]);
        Meaning *meaning = &layout->columns[c].meaning;
        const bool is_unit = said.rank[ROLE_DURATION] == RANK_WEAK;
        has_unit |= is_unit;
        has_prose |= !strchr("([", *row->cells[c]) &&
                     !cell_in(row->cells[c], "- unit units text string utc");
        if (is_unit && meaning->unit == 0)
            meaning->unit = said.unit;
    }
    return has_unit || !has_prose;
}

static void count_cell(Column *column, const char *cell)
{
    if (cell_is_missing(cell))
        return;
    if (column->filled++ == 0)
        column->sample = cell;
    const Meaning *meaning = &column->meaning;
    Duration duration;
    if (duration_parse(cell, 1, DECIMAL_POINT, &duration)) {
        const bool is_number = duration.is_bare && !strchr(cell, ':');
        column->durations++;
        column->spelled += !duration.is_bare;
        column->numbers += is_number;
        column->wholes += is_number && duration.seconds == floor(duration.seconds);
        column->largest = fmax(column->largest, is_number ? duration.seconds : 0);
    }
    Timestamp stamp;
    if (timestamp_parse(cell, DAY_FIRST, &stamp)) {
        column->stamps += !stamp.is_serial ||
                          meaning->rank[ROLE_START] + meaning->rank[ROLE_END] > 0 ||
                          meaning->topic == TOPIC_TIME;
        column->serials += stamp.is_serial;
        column->dates += stamp.has_date && stamp.second == 0;
        column->clocks += !stamp.has_date;
        column->late_clocks += !stamp.has_date && stamp.second >= 6 * SECONDS_PER_HOUR;
    }
    column->zones += meaning->mentions[TOPIC_ZONE] && timestamp_parse_zone(cell, &stamp.zone);
    for (Notation notation = IN_WORDS; notation <= IN_HTTP; notation++)
        column->states[notation] += state_of(cell, notation) != STATE_UNKNOWN;
    column->no_outages += state_is_no_outage(cell);
    column->downs += cell_in(cell, "down offline unavailable");
}

static void name_column(Layout *layout, size_t c)
{
    const GPtrArray *names = layout->source->names;
    const char *name = names && c < names->len ? names->pdata[c] : "";
    Column *column = &layout->columns[c];
    *column = (Column){layout->header ? row_cell(layout->header, c) : name, .sample = ""};
    column->meaning =
        layout->source->decoys[c] ? (Meaning){.is_decoy = true} : name_meaning(column->name);
    if (*column->name)
        snprintf(column->label, sizeof column->label, "'%.60s'", column->name);
    else
        snprintf(column->label, sizeof column->label, "column %zu", c + 1);
    layout->is_plain &= !*column->name;
}

bool layout_find(Layout *layout, const RowSource *source, const HistoryOptions *options,
                 Error *error)
{
    *layout = (Layout){source, options, rows_preview(source, error), .is_plain = true};
    if (error->kind != ERROR_NONE)
        return false;
    if (layout->preview->len == 0)
        return fail_input(error, "the file is empty; it needs a row for each outage");
    layout->column_count = source->names ? source->names->len : 0;
    const Row *top = &g_array_index(layout->preview, Row, 0);
    layout->rows = top;
    layout->end = top + layout->preview->len;
    for (const Row *row = top; row < layout->end; row++)
        layout->column_count = MAX(layout->column_count, row->extent);
    if (!source->names)
        find_header(layout);
    layout->columns = g_new0(Column, layout->column_count);
    for (size_t c = 0; c < layout->column_count; c++)
        name_column(layout, c);
    if (layout->header && layout->rows < layout->end)
        layout->rows += take_units(layout, layout->rows);
    if (layout->header && layout->header > top)
        take_units(layout, layout->header - 1);
    for (const Row *row = layout->rows; row < layout->end; row++)
        for (size_t c = 0, extent = layout_is_decoration(layout, row) ? 0 : row->extent; c < extent;
             c++)
            count_cell(&layout->columns[c], row->cells[c]);
    for (size_t c = 0; c < layout->column_count; c++)
        layout->columns[c].is_sparse =
            layout->columns[c].filled * 2 < (size_t)(layout->end - layout->rows);
    return layout->rows < layout->end ||
           fail_input(error, "the file has no rows of dates or durations; it needs one for each "
                             "outage, or --pattern if it is a log");
}

void layout_free(Layout *layout)
{
    g_clear_pointer(&layout->preview, g_array_unref);
    g_free(layout->columns);
}

double layout_gap(const Row *from, size_t from_column, const Row *to, size_t to_column)
{
    Timestamp start;
    Timestamp end;
    return timestamp_parse(row_cell(from, from_column), DAY_FIRST, &start) &&
                   timestamp_parse(row_cell(to, to_column), DAY_FIRST, &end)
               ? timestamp_between(&start, &end)
               : (double)NAN;
}

bool layout_is_sampled(const Layout *layout)
{
    size_t gaps = 0;
    size_t even = 0;
    for (size_t c = 0; c < layout->column_count; c++) {
        const Column *column = &layout->columns[c];
        double last = 0;
        for (const Row *row = layout->rows + 1;
             row < layout->end && column_is_dated(column) && !column_is_date(column); row++) {
            const double gap = fabs(layout_gap(row - 1, c, row, c));
            if (gap > 0) {
                gaps += last > 0;
                even += fabs(gap - last) < EVEN_GAPS_DIFFER_BY * gap;
                last = gap;
            }
        }
    }
    return even * 2 > gaps;
}

bool layout_add_remedy(const Layout *layout, const char *remedy, Error *error)
{
    g_autoptr(GString) list = g_string_new("");
    for (size_t c = 0; c < layout->column_count && c < LABELS_LISTED; c++)
        g_string_append_printf(list, "%s%s (%.40s)",
                               list_separator(c, layout->column_count, " and "),
                               layout->columns[c].label,
                               *layout->columns[c].sample ? layout->columns[c].sample : "empty");
    if (layout->column_count > LABELS_LISTED)
        g_string_append_printf(list, " and %zu more", layout->column_count - LABELS_LISTED);
    return fail_input(error, "%s; the file has %.550s; %s", error->message, list->str, remedy);
}

bool layout_column(const Layout *layout, const char *flag, const char *name, size_t *column,
                   Error *error)
{
    g_autoptr(GString) bare = g_string_new("");
    cell_append(bare, name, strlen(name));
    size_t matches = 0;
    for (size_t c = 0; c < layout->column_count; c++)
        if (g_ascii_strcasecmp(bare->str, layout->columns[c].name) == 0 && matches++ == 0)
            *column = c;
    if (matches > 0)
        return matches == 1 ||
               fail_input(error, "%zu columns are named '%.60s'; give %s a number, such as %zu",
                          matches, name, flag, *column + 1);
    guint64 number = 0;
    if (g_ascii_string_to_unsigned(bare->str, 10, 1, layout->column_count, &number, NULL)) {
        *column = (size_t)number - 1;
        return true;
    }
    return layout_refuse(layout, error, "give a name, or a number from 1",
                         "%s '%.60s' is no column", flag, name);
}

bool layout_columns(const Layout *layout, const char *flag, const char *names, ColumnList *list,
                    Error *error)
{
    *list = (ColumnList){.count = 1};
    if (!strchr(names, '+') || layout_column(layout, flag, names, list->columns, &(Error){0}))
        return layout_column(layout, flag, names, list->columns, error);
    g_auto(GStrv) parts = g_strsplit(names, "+", 0);
    if (g_strv_length(parts) > MOST_LISTED)
        return fail_input(error, "%s '%.80s' joins too many columns; the limit is %d", flag, names,
                          MOST_LISTED);
    for (list->count = 0; parts[list->count]; list->count++)
        if (!layout_column(layout, flag, parts[list->count], &list->columns[list->count], error))
            return false;
    return true;
}
