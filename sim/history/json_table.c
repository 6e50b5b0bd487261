/*
 * A nested object's fields become columns with dotted names, and nested arrays are left out:
 *
 *     {"id": 7, "attributes": {"start": "09:05"}, "service": {"created_at": "2019"}, "tags": []}
 *
 * has the columns 'id', 'start' and 'service.created_at'. The last is about the service, and not
 * the outage, so it is a decoy: it is read only if the user names it.
 */
#include "sim/history/json_table.h"

#include "common/array.h"
#include "sim/history/history.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_FIELD = 4, NUMBER_BYTES = 32 };

bool json_is_wrapper(const char *key)
{
    return span_in(span_of(key), "attributes fields properties node _source data incident outage");
}

bool json_table_add_row(JsonTable *table, size_t number, Error *error)
{
    if (!rows_check_count(table->row_count + 1, error))
        return false;
    JsonRow *rows =
        array_reserve(table->rows, &table->row_capacity, table->row_count + 1, sizeof *rows);
    if (!rows)
        return fail_memory(error);
    table->rows = rows;
    rows[table->row_count++] = (JsonRow){.number = (uint32_t)number};
    return true;
}

/* Nested objects may be keyed by ids, so past half the limit their fields get NO_COLUMN. */
static bool find_column(JsonTable *table, const char *name, bool is_nested, size_t *column,
                        Error *error)
{
    const json_t *known = json_object_get(table->columns, name);
    *column = known ? (size_t)json_integer_value(known) : json_object_size(table->columns);
    if (known)
        return true;
    if (is_nested && *column >= MOST_COLUMNS / 2) {
        *column = NO_COLUMN;
        return true;
    }
    if (*column == MOST_COLUMNS)
        return fail_input(error, "the records are over the limit of %d fields; export fewer",
                          MOST_COLUMNS);
    if (!table->columns)
        table->columns = json_object();
    table->is_nested[*column] = is_nested;
    return json_object_set_new_nocheck(table->columns, name, json_integer((json_int_t)*column)) ==
               0 ||
           fail_memory(error);
}

static Span kept_part(Span text)
{
    return (Span){text.start, text.length < CELL_BYTES_KEPT ? text.length : CELL_BYTES_KEPT};
}

static bool add_cell(JsonTable *table, const char *name, bool is_nested, Span text, Error *error)
{
    size_t column = 0;
    if (!find_column(table, name, is_nested, &column, error))
        return false;
    text = kept_part(span_bare(text));
    if (column == NO_COLUMN || text.length == 0)
        return true;
    JsonCell *cells =
        array_reserve(table->cells, &table->cell_capacity, table->cell_count + 1, sizeof *cells);
    if (!cells)
        return fail_memory(error);
    table->cells = cells;
    cells[table->cell_count++] = (JsonCell){(uint32_t)column, (uint32_t)text.length};
    table->rows[table->row_count - 1].cell_count++;
    g_string_append_len(table->text, text.start, (gssize)text.length);
    return true;
}

bool json_table_add_cell(JsonTable *table, const char *name, Span text, Error *error)
{
    return add_cell(table, name, false, text, error);
}

/* As a CSV file would have it. Null, objects and arrays are empty. */
static Span text_of(const json_t *value, char digits[NUMBER_BYTES])
{
    if (json_is_string(value))
        return (Span){json_string_value(value), json_string_length(value)};
    if (json_is_boolean(value))
        return span_of(json_is_true(value) ? "true" : "false");
    const double real = json_real_value(value);
    size_t length = 0;
    if (json_is_integer(value))
        length = (size_t)snprintf(digits, NUMBER_BYTES, "%lld", json_integer_value(value));
    else if (json_is_real(value) && real == floor(real) && fabs(real) < 1e19)
        length = (size_t)snprintf(digits, NUMBER_BYTES, "%.0f", real);
    else if (json_is_real(value))
        length = json_dumpb(value, digits, NUMBER_BYTES, JSON_ENCODE_ANY | JSON_REAL_PRECISION(16));
    return (Span){digits, length};
}

bool json_table_add_value(JsonTable *table, const char *name, json_t *value, Error *error)
{
    char digits[NUMBER_BYTES];
    return add_cell(table, name, false, text_of(value, digits), error);
}

/* `table->name` has the path so far. A field of a wrapper keeps it if `record` has its name too. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool add_object(JsonTable *table, json_t *record, json_t *object, size_t depth, bool is_own,
                       Error *error)
{
    GString *name = table->name;
    const size_t prefix = name->len;
    const char *key = NULL;
    json_t *value = NULL;
    bool ok = true;
    json_object_foreach (object, key, value) {
        if (!ok || json_is_array(value) || (json_is_object(value) && depth == DEEPEST_FIELD))
            continue;
        const bool is_plain = is_own && (depth == 0 || !json_object_get(record, key));
        const Span part = kept_part(span_of(key));
        name->len = prefix;
        if (!is_plain || json_is_object(value))
            g_string_append_len(name, part.start, (gssize)part.length);
        char digits[NUMBER_BYTES];
        if (json_is_object(value)) {
            g_string_append(name, ".");
            ok = add_object(table, record, value, depth + 1, is_own && json_is_wrapper(key), error);
        } else {
            ok =
                add_cell(table, is_plain ? key : name->str, !is_own, text_of(value, digits), error);
        }
    }
    return ok;
}

bool json_table_add_fields(JsonTable *table, json_t *record, Error *error)
{
    g_string_truncate(table->name, 0);
    if (json_is_object(record))
        return add_object(table, record, record, 0, true, error);
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(record); i++) {
        char name[NUMBER_BYTES];
        snprintf(name, sizeof name, "\n%zu", i);
        ok = json_table_add_value(table, name, json_array_get(record, i), error);
    }
    return ok;
}

/* Nested fields are decoys if the record's own can tell its length, and "created" always is. */
static void mark_decoys(JsonTable *table)
{
    bool has[ROLES] = {0};
    const char *name = NULL;
    json_t *number = NULL;
    json_object_foreach (table->columns, name, number) {
        const size_t column = (size_t)json_integer_value(number);
        const Meaning meaning = name_meaning(span_of(name));
        for (size_t role = 0; role < ROLES && !table->is_nested[column]; role++)
            has[role] |= meaning.rank[role] > (role == ROLE_DURATION ? RANK_FAIR : 0);
        if (table->is_nested[column])
            table->is_decoy[column] =
                name_meaning(span_of(strrchr(name, '.'))).rank[ROLE_START] == RANK_WEAK;
    }
    if (has[ROLE_DURATION] || (has[ROLE_START] && has[ROLE_END]))
        memcpy(table->is_decoy, table->is_nested, sizeof table->is_decoy);
}

typedef struct {
    RowReader *reader;
    void *context;
    GString *text;
    Span cells[MOST_COLUMNS];
    uint32_t ends[MOST_COLUMNS];
} Emitter;

/* Passes on the cells up to `extent` as a row, and empties them. False to stop. */
static bool emit(Emitter *emitter, Row row, Error *error)
{
    g_string_truncate(emitter->text, 0);
    for (size_t c = 0; c < row.extent; c++) {
        if (emitter->cells[c].length > 0)
            g_string_append_len(emitter->text, emitter->cells[c].start,
                                (gssize)(emitter->cells[c].length));
        emitter->cells[c].length = 0;
        emitter->ends[c] = (uint32_t)emitter->text->len;
    }
    row.text = emitter->text->str;
    row.ends = emitter->ends;
    return emitter->text->len == 0 || emitter->reader(emitter->context, &row, error);
}

/* Arrays have no names for their items. Their columns go by a line break and a number. */
static bool has_names(const JsonTable *table)
{
    return !json_object_get(table->columns, "\n0");
}

static bool each_row(const RowSource *source, RowReader *reader, void *context, Error *error)
{
    const JsonTable *table = source->table;
    const size_t width = json_object_size(table->columns);
    Emitter emitter = {.reader = reader, .context = context, .text = g_string_new("")};
    bool goes_on = true;
    if (source->has_header) {
        const char *name = NULL;
        json_t *number = NULL;
        json_object_foreach (table->columns, name, number)
            emitter.cells[json_integer_value(number)] = kept_part(span_of(*name ? name : "\"\""));
        goes_on = emit(&emitter, (Row){.width = width, .extent = width}, error);
    }
    const JsonCell *cell = table->cells;
    const char *text = table->text->str;
    for (size_t i = 0; goes_on && i < table->row_count; i++) {
        Row row = {.line = table->rows[i].number, .width = width};
        for (size_t left = table->rows[i].cell_count; left > 0; left--, cell++) {
            emitter.cells[cell->column] = (Span){text, cell->length};
            text += cell->length;
            if (cell->column >= row.extent)
                row.extent = cell->column + 1;
        }
        goes_on = emit(&emitter, row, error);
    }
    g_string_free(emitter.text, true);
    return error->kind == ERROR_NONE;
}

bool json_table_preview(JsonTable *table, Preview *preview, Error *error)
{
    if (table->cell_count == 0)
        return fail_input(error, "the file has no records%s; it needs one for each outage",
                          table->origin->str);
    if (table->row_count * json_object_size(table->columns) > MOST_BYTES)
        return fail_input(error, "as a table, the records are over the limit of 1 GiB; export "
                                 "fewer records or fields");
    mark_decoys(table);
    const RowSource source = {.each = each_row,
                              .delimiter = ',', /* so that 1.200 has a decimal point */
                              .table = table,
                              .has_header = has_names(table),
                              .counts_records = !table->is_by_line,
                              .decoys = table->is_decoy};
    return preview_take(preview, source, error);
}

void json_table_free(JsonTable *table)
{
    json_decref(table->columns);
    free(table->rows);
    free(table->cells);
    g_string_free(table->text, true);
    g_string_free(table->name, true);
    g_string_free(table->origin, true);
}
