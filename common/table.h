/* Rows of cells, filled left to right, that print as CSV or for a terminal (or see report.h). */
#ifndef COMMON_TABLE_H
#define COMMON_TABLE_H

#include "common/text.h"

#include <stdint.h>

typedef struct {
    size_t offset;
    bool is_number; /* a minus sign is then no formula */
} TableCell;

typedef struct {
    size_t columns;
    uint64_t right_aligned; /* a bit for each column */
    TableCell *cells;       /* the header's come first */
    size_t cell_count;
    size_t cell_capacity;
    Text strings; /* `failed` here stands for the whole table */
} Table;

/* `header` is up to 64 names with commas between; a leading '>' aligns that column to the right. */
Table table_make(const char *header);
void table_free(Table *table);

void table_text(Table *table, const char *string);
PRINTF_LIKE(2) void table_format(Table *table, const char *format, ...);
void table_number(Table *table, double value); /* 12 significant digits; NaN leaves it empty */
void table_integer(Table *table, uint64_t value);

/* Whole rows, the header (row 0) included. */
size_t table_rows(const Table *table);
const char *table_cell(const Table *table, size_t row, size_t column);

void table_write_csv(const Table *table, Text *out);
void table_write_aligned(const Table *table, Text *out);

#endif
