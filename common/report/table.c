#include "common/report/table.h"

#include "common/report/caption.h"
#include "common/report/quote.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_COLUMNS = 64 };

static void begin_cell(Table *table, bool is_number)
{
    const TableCell cell = {table->strings->len, is_number};
    g_array_append_val(table->cells, cell);
}

static void end_cell(Table *table)
{
    g_string_append_len(table->strings, "", 1);
}

Table table_make(const char *header)
{
    Table table = {.cells = g_array_new(false, false, sizeof(TableCell)),
                   .strings = g_string_new("")};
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
    g_autoptr(GArray) cells = table->cells;
    g_autoptr(GString) strings = table->strings;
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
    g_string_append_vprintf(table->strings, format, arguments);
    va_end(arguments);
    end_cell(table);
}

void table_number(Table *table, double value)
{
    begin_cell(table, true);
    if (!isnan(value))
        g_string_append_printf(table->strings, "%.12g", value + 0.0); /* never -0 */
    end_cell(table);
}

void table_integer(Table *table, uint64_t value)
{
    table_format(table, "%" PRIu64, value);
}

size_t table_rows(const Table *table)
{
    return table->columns == 0 ? 0 : table->cells->len / table->columns;
}

static TableCell cell_at(const Table *table, size_t row, size_t column)
{
    return g_array_index(table->cells, TableCell, row * table->columns + column);
}

const char *table_cell(const Table *table, size_t row, size_t column)
{
    return table->strings->str + cell_at(table, row, column).offset;
}

void table_write_csv(const Table *table, GString *out)
{
    for (size_t row = 0; row < table_rows(table); row++) {
        for (size_t column = 0; column < table->columns; column++) {
            if (cell_at(table, row, column).is_number)
                g_string_append(out, table_cell(table, row, column));
            else
                quote_csv(out, table_cell(table, row, column));
            g_string_append(out, column + 1 < table->columns ? "," : "\n");
        }
    }
}

static size_t cell_width(const Table *table, size_t row, size_t column)
{
    const char *cell = table_cell(table, row, column);
    return display_width(cell, strlen(cell));
}

static void write_aligned_row(const Table *table, size_t row, const size_t *widths, GString *out)
{
    size_t owed = 2; /* spaces wait for the next cell, so that no line ends in them */
    for (size_t column = 0; column < table->columns; column++) {
        const size_t padding = widths[column] - cell_width(table, row, column);
        const bool right = table->right_aligned >> column & 1;
        owed += right ? padding : 0;
        if (*table_cell(table, row, column)) {
            g_string_append_printf(out, "%*s", (int)owed, "");
            quote_plain(out, table_cell(table, row, column));
            owed = 0;
        }
        owed += 2 + (right ? 0 : padding);
    }
    g_string_append(out, "\n");
}

void table_write_aligned(const Table *table, GString *out)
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
            g_string_append(out, "  ");
            for (size_t i = 0; i < widths[column]; i++)
                g_string_append(out, "─");
        }
        g_string_append(out, "\n");
    }
}
