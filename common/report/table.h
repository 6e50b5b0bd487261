/* Rows of cells, filled left to right, that print as CSV or for a terminal (or see report.h). */
#ifndef COMMON_REPORT_TABLE_H
#define COMMON_REPORT_TABLE_H

#include "common/macros.h"

#include <glib.h>
#include <stdbool.h>

#include <stdint.h>

typedef struct {
    size_t offset;
    bool is_number; /* a minus sign is then no formula */
} TableCell;

typedef struct {
    size_t columns;
    uint64_t right_aligned; /* a bit for each column */
    GArray *cells;          /* of TableCell; the header's come first */
    GString *strings;
} Table;

/* `header` is up to 64 names with commas between; a leading '>' aligns that column to the right. */
Table table_make(const char *header);
void table_free(Table *table); /* accepts {0} */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_free)

void table_text(Table *table, const char *string);
PRINTF_LIKE(2) void table_format(Table *table, const char *format, ...);
void table_number(Table *table, double value); /* 12 significant digits; NaN leaves it empty */
void table_integer(Table *table, uint64_t value);

/* Whole rows, the header (row 0) included. */
size_t table_rows(const Table *table);
const char *table_cell(const Table *table, size_t row, size_t column);

void table_write_csv(const Table *table, GString *out);
void table_write_aligned(const Table *table, GString *out);

#endif
