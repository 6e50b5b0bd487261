/* JSON records laid out as a table, with a column for each field that any of them has. */
#ifndef SIM_HISTORY_JSON_TABLE_H
#define SIM_HISTORY_JSON_TABLE_H

#include "sim/history/names.h"
#include "sim/history/rows.h"

#include <jansson.h>

typedef struct {
    uint32_t column, length;
} JsonCell;

typedef struct {
    uint32_t number, cell_count;
} JsonRow;

/* Start from {0}. Only filled cells are kept, in the order read, and their text end to end. */
typedef struct JsonTable {
    json_t *columns; /* from each name to its number, in order */
    bool is_nested[MOST_COLUMNS], is_decoy[MOST_COLUMNS];
    JsonRow *rows;
    JsonCell *cells;
    size_t row_count, row_capacity, cell_count, cell_capacity;
    GString *text, *name;
    GString *origin; /* where the records were, for people: " under 'incidents'", or nothing */
    bool is_by_line; /* rows are numbered by their line, and not as records */
} JsonTable;

/* Whether the fields of an object under this key are the record's own, as under "attributes". */
bool json_is_wrapper(const char *key);

/* Starts a row. `number` is from 1, and is what messages call it. */
bool json_table_add_row(JsonTable *table, size_t number, Error *error);

/* These add to the last row: a cell, or all of an object's fields or of an array's items. */
bool json_table_add_cell(JsonTable *table, const char *name, Span text, Error *error);
bool json_table_add_value(JsonTable *table, const char *name, json_t *value, Error *error);
bool json_table_add_fields(JsonTable *table, json_t *record, Error *error);

/* Ends the table, and gives its rows. They last as long as the table. */
bool json_table_preview(JsonTable *table, Preview *preview, Error *error);

void json_table_free(JsonTable *table);

#endif
