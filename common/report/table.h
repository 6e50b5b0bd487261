/* Rows of cells, filled left to right, that print as CSV or for a terminal (or see report.h). */
#ifndef COMMON_REPORT_TABLE_H
#define COMMON_REPORT_TABLE_H

#include "common/error.h"
#include "common/moments.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    size_t columns;
    uint64_t right_aligned; /* a bit for each column */
    GString *cells;         /* as people see them, each with its '\0'; the header's come first */
    GArray *offsets;        /* of size_t: where each starts */
    GString *csv;           /* the whole table */
} Table;

/*
 * `header` is up to 64 names with commas between. A leading '>' aligns that column to the right,
 * and "lag_s|Lag" has one name in CSV and another for people.
 */
Table table_make(const char *header);
void table_free(Table *table); /* accepts {0} */
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_free)

void table_text(Table *table, const char *string);
PRINTF_LIKE(2) void table_format(Table *table, const char *format, ...);
void table_number(Table *table, double value); /* 12 significant digits; NaN leaves it empty */
void table_integer(Table *table, uint64_t value);
void table_estimate(Table *table, const Estimate *estimate); /* mean, ci_low and ci_high */

/* A cell that is a number in CSV, and `shown` for people unless that is NULL. */
void table_value(Table *table, double value, const char *shown);

/* Whole rows, the header (row 0) included. */
size_t table_rows(const Table *table);
const char *table_cell(const Table *table, size_t row, size_t column);

void table_write_aligned(const Table *table, GString *out);

#endif
