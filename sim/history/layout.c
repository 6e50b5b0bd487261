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
#include "sim/history/input.h"

#include "common/units.h"

#include <math.h>
#include <string.h>

/* A title of one cell, with a word such as "outages" in it, scores 3 as a header. */
enum { HEADER_WITHIN_ROWS = 100, TITLE_SCORE = 3, LABELS_LISTED = 10 };

/* A time that cannot be read is still no name and no unit. */
static bool holds_data(const Row *row)
{
    for (char **cell = row->cells; cell < row->cells + row->extent; cell++)
        if (duration_parse(*cell, 1, DECIMAL_POINT, &(Duration){0}) ||
            timestamp_parse(*cell, DAY_FIRST, &(Timestamp){0}) ||
            (g_ascii_isdigit(**cell) && strchr(*cell, ':')))
            return true;
    return false;
}

bool layout_is_decoration(const Input *in, const Row *row)
{
    const char *first = row->cells[0];
    const char *last = row->cells[row->extent - 1];
    if ((row->extent == 1 && *first == '#') ||
        (strspn(last, "-=:+`") >= 3 && !first[strspn(first, "-=:+`")]))
        return true;
    for (size_t c = 0; in->header && c < in->header->extent; c++)
        if (g_ascii_strcasecmp(row_cell(row, c), in->header->cells[c]) != 0)
            return false;
    return in->header != NULL;
}

/* 1 for each filled cell, and 2 more for a known name. Below data, a row needs such a name. */
static size_t header_score(const Row *row, bool after_data)
{
    size_t filled = 0;
    size_t known = 0;
    for (size_t c = 0; c < row->extent; c++) {
        const Meaning m = name_meaning(row->cells[c]);
        filled += *row->cells[c] != '\0';
        known += m.rank[ROLE_DURATION] > RANK_WEAK || m.rank[ROLE_START] + m.rank[ROLE_END] > 0 ||
                 (after_data && (m.rank[ROLE_DURATION] > 0 || m.topic == TOPIC_STATUS));
    }
    return known == 0 && after_data ? 0 : filled + 2 * known;
}

static void find_header(Input *in)
{
    size_t best = 0;
    size_t widest = 0; /* of the rows with data */
    const Row *last = in->rows + MIN(in->end - in->rows, HEADER_WITHIN_ROWS);
    for (const Row *row = in->rows; row < last; row++) {
        if (holds_data(row)) {
            widest = MAX(widest, row->extent);
            continue;
        }
        /* Rows like "Exported,2025-07-01" may come between a title and the header. */
        const bool may_follow = row->extent > widest || (best <= TITLE_SCORE && row->extent > 1);
        const size_t score = layout_is_decoration(in, row) ? 0 : header_score(row, widest > 0);
        if (score > 0 && may_follow && score >= best + (widest > 0)) {
            best = score;
            in->header = row;
            in->rows = row + 1;
        }
    }
    /* One cell above wider rows is a title, and the table has no header. */
    if (in->header && in->header->extent == 1 && in->rows < in->end && in->rows->extent > 1)
        in->header = NULL;
}

/* Takes the units from a row beside the header, such as ",,(min)". False if it has none. */
static bool take_units(Input *in, const Row *row)
{
    bool has_unit = false;
    for (size_t c = 0, extent = holds_data(row) ? 0 : row->extent; c < extent; c++) {
        const Meaning said = name_meaning(row->cells[c]);
        has_unit |= said.rank[ROLE_DURATION] == RANK_WEAK || strspn(row->cells[c], "([-") > 0 ||
                    cell_in(row->cells[c], "unit units text string utc");
        if (said.rank[ROLE_DURATION] == RANK_WEAK && in->columns[c].meaning.unit == 0)
            in->columns[c].meaning.unit = said.unit;
    }
    return has_unit;
}

static void count_cell(Column *column, const char *cell)
{
    if (column->filled++ == 0)
        column->sample = cell;
    const Meaning *meaning = &column->meaning;
    Duration duration;
    if (duration_parse(cell, 1, DECIMAL_POINT, &duration)) {
        column->durations++;
        column->has_units |= !duration.is_bare;
        column->numbers += duration.is_bare && !strchr(cell, ':');
        column->largest = fmax(column->largest, duration.seconds);
    }
    Timestamp stamp;
    if (timestamp_parse(cell, DAY_FIRST, &stamp)) {
        const bool is_named =
            meaning->topic == TOPIC_TIME || meaning->rank[ROLE_START] || meaning->rank[ROLE_END];
        column->stamps += !stamp.is_serial || is_named;
        column->serials += stamp.is_serial && is_named;
        column->dates += stamp.has_date && stamp.second == 0;
        column->clocks += !stamp.has_date;
        column->late_clocks += !stamp.has_date && stamp.second >= 6 * SECONDS_PER_HOUR;
    }
    column->zones += meaning->mentions[TOPIC_ZONE] && timestamp_parse_zone(cell, &stamp.zone);
    for (Notation notation = IN_WORDS; notation <= IN_HTTP; notation++)
        column->states[notation] += state_of(cell, notation) != STATE_UNKNOWN;
    const bool is_down = cell_in(cell, "down offline unavailable");
    column->monitors_words += is_down || state_is_no_outage(cell);
    column->downs += is_down;
}

static void name_column(Input *in, size_t c)
{
    const GPtrArray *names = in->source.names;
    const char *name = names ? names->pdata[c] : in->header ? row_cell(in->header, c) : "";
    Column *column = &in->columns[c];
    *column = (Column){name, "", .meaning = name_meaning(name)};
    if (in->source.decoys[c])
        column->meaning = (Meaning){.is_decoy = true};
    if (*name)
        snprintf(column->label, sizeof column->label, "'%.60s'", name);
    else
        snprintf(column->label, sizeof column->label, "column %zu", c + 1);
    in->is_plain &= !*name;
}

static void count_column(Input *in, size_t c)
{
    Column *column = &in->columns[c];
    for (const Row *row = in->rows; row < in->end; row++)
        if (!cell_is_missing(row_cell(row, c)) && !layout_is_decoration(in, row))
            count_cell(column, row->cells[c]);
    column->is_sparse = column->filled * 2 < (size_t)(in->end - in->rows);
    column->is_dated = MOSTLY(column, stamps) && !MOSTLY(column, clocks);
    column->is_date = column->dates > 0 && column->dates >= column->stamps;
}

bool layout_find(Input *in)
{
    in->preview = rows_preview(&in->source, in->error);
    if (in->preview->len == 0 || in->error->kind != ERROR_NONE)
        return in->error->kind == ERROR_NONE &&
               refuse(in, "the file is empty; it needs a row for each outage");
    const Row *top = in->rows = &g_array_index(in->preview, Row, 0);
    in->end = top + in->preview->len;
    in->column_count = in->source.names ? in->source.names->len : 0;
    for (const Row *row = top; row < in->end; row++)
        in->column_count = MAX(in->column_count, row->extent);
    if (!in->source.names)
        find_header(in);
    in->columns = g_new0(Column, in->column_count);
    in->is_plain = true;
    for (size_t c = 0; c < in->column_count; c++)
        name_column(in, c);
    if (in->header && in->rows < in->end)
        in->rows += take_units(in, in->rows);
    if (in->header && in->header > top)
        take_units(in, in->header - 1);
    for (size_t c = 0; c < in->column_count; c++)
        count_column(in, c);
    return in->rows < in->end || refuse_listing(in, "for a log, name --pattern", "no row has data");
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

bool layout_list(const Input *in, const char *remedy)
{
    g_autoptr(GString) list = g_string_new("");
    for (size_t c = 0; c < in->column_count && c < LABELS_LISTED; c++)
        g_string_append_printf(list, "%s%s (%.40s)", list_separator(c, in->column_count, " and "),
                               in->columns[c].label,
                               *in->columns[c].sample ? in->columns[c].sample : "empty");
    g_string_append(list, in->column_count > LABELS_LISTED ? " and more" : "");
    return refuse(in, "%s; the file has %.550s; %s", in->error->message, list->str, remedy);
}

/* Returns how many columns have the name, and stores the first. */
static size_t find_named(const Input *in, const char *name, size_t *column)
{
    size_t matches = 0;
    for (size_t c = 0; c < in->column_count; c++)
        if (g_ascii_strcasecmp(cell_of_option(name), in->columns[c].name) == 0 && matches++ == 0)
            *column = c;
    return matches;
}

bool layout_column(const Input *in, const char *flag, const char *name, size_t *column)
{
    const size_t matches = find_named(in, name, column);
    guint64 number = 0;
    if (matches == 0 && g_ascii_string_to_unsigned(name, 10, 1, in->column_count, &number, NULL))
        *column = (size_t)number - 1;
    return matches == 1 || number > 0 ||
           refuse_listing(in, "give a name, or a number from 1", "%s '%.60s' is %s", flag, name,
                          matches > 0 ? "several columns" : "no column");
}

bool layout_columns(const Input *in, const char *flag, const char *names, ColumnList *list)
{
    const bool is_one = !*names || find_named(in, names, list->at) > 0;
    g_auto(GStrv) parts = g_strsplit(names, "+", MOST_LISTED);
    list->count = is_one ? 1 : g_strv_length(parts);
    for (size_t i = 0; i < list->count; i++)
        if (!layout_column(in, flag, is_one ? names : parts[i], &list->at[i]))
            return false;
    return true;
}

void column_list_add(ColumnList *list, size_t column)
{
    if (list->count < MOST_LISTED)
        list->at[list->count++] = column;
}
