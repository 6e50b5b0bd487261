#include "common/table.h"

#include "common/array.h"
#include "common/quote.h"
#include "common/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 64 };

static void begin_cell(Table *table, bool is_number)
{
    if (table->strings.failed)
        return;
    TableCell *cells =
        array_reserve(table->cells, &table->cell_capacity, table->cell_count + 1, sizeof *cells);
    if (!cells) {
        text_fail(&table->strings);
        return;
    }
    table->cells = cells;
    cells[table->cell_count++] = (TableCell){table->strings.length, is_number};
}

static void end_cell(Table *table)
{
    text_add_bytes(&table->strings, "", 1);
}

Table table_make(const char *header)
{
    Table table = {0};
    do {
        if (*header == '>') {
            table.right_aligned |= UINT64_C(1) << table.columns;
            header++;
        }
        const size_t length = strcspn(header, ",");
        table_format(&table, "%.*s", (int)length, header);
        table.columns++;
        header += length;
    } while (*header++ && table.columns < MOST_COLUMNS);
    return table;
}

void table_free(Table *table)
{
    free(table->cells);
    text_free(&table->strings);
    *table = (Table){0};
}

void table_text(Table *table, const char *string)
{
    table_format(table, "%s", string);
}

void table_format(Table *table, const char *format, ...)
{
    begin_cell(table, false);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&table->strings, format, arguments);
    va_end(arguments);
    end_cell(table);
}

void table_number(Table *table, double value)
{
    begin_cell(table, true);
    if (!isnan(value))
        text_format(&table->strings, "%.12g", value);
    end_cell(table);
}

void table_integer(Table *table, uint64_t value)
{
    table_format(table, "%" PRIu64, value);
}

size_t table_rows(const Table *table)
{
    return table->strings.failed || table->columns == 0 ? 0 : table->cell_count / table->columns;
}

const char *table_cell(const Table *table, size_t row, size_t column)
{
    return table->strings.bytes + table->cells[row * table->columns + column].offset;
}

void table_write_csv(const Table *table, Text *out)
{
    for (size_t row = 0; row < table_rows(table); row++) {
        for (size_t column = 0; column < table->columns; column++) {
            if (table->cells[row * table->columns + column].is_number)
                text_add(out, table_cell(table, row, column));
            else
                quote_csv(out, table_cell(table, row, column));
            text_add(out, column + 1 < table->columns ? "," : "\n");
        }
    }
}

static size_t cell_width(const Table *table, size_t row, size_t column)
{
    const char *cell = table_cell(table, row, column);
    return utf8_width(cell, strlen(cell));
}

static void write_aligned_row(const Table *table, size_t row, const size_t *widths, Text *out)
{
    size_t owed = 2; /* spaces wait for the next cell, so that no line ends in them */
    for (size_t column = 0; column < table->columns; column++) {
        const size_t padding = widths[column] - cell_width(table, row, column);
        const bool right = table->right_aligned >> column & 1;
        owed += right ? padding : 0;
        if (*table_cell(table, row, column)) {
            text_format(out, "%*s", (int)owed, "");
            quote_plain(out, table_cell(table, row, column));
            owed = 0;
        }
        owed += 2 + (right ? 0 : padding);
    }
    text_add(out, "\n");
}

void table_write_aligned(const Table *table, Text *out)
{
    size_t widths[MOST_COLUMNS] = {0};
    for (size_t row = 0; row < table_rows(table); row++)
        for (size_t column = 0; column < table->columns; column++)
            if (widths[column] < cell_width(table, row, column))
                widths[column] = cell_width(table, row, column);

    for (size_t row = 0; row < table_rows(table); row++) {
        write_aligned_row(table, row, widths, out);
        if (row > 0)
            continue;
        for (size_t column = 0; column < table->columns; column++) {
            text_add(out, "  ");
            for (size_t i = 0; i < widths[column]; i++)
                text_add(out, "─");
        }
        text_add(out, "\n");
    }
}
