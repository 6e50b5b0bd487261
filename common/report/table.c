#include "common/report/table.h"

#include "common/report/caption.h"
#include "common/report/quote.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_COLUMNS = 64 };

/* Follows the cell's text in the CSV. */
static void end_cell(Table *table, const char *shown)
{
    g_array_append_val(table->offsets, table->cells->len);
    g_string_append_len(table->cells, shown, (gssize)strlen(shown) + 1);
    g_string_append_c(table->csv, table->offsets->len % table->columns == 0 ? '\n' : ',');
}

Table table_make(const char *header)
{
    g_auto(GStrv) names = g_strsplit(header, ",", MOST_COLUMNS);
    Table table = {.columns = g_strv_length(names),
                   .cells = g_string_new(""),
                   .offsets = g_array_new(false, false, sizeof(size_t)),
                   .csv = g_string_new("")};
    for (size_t column = 0; column < table.columns; column++) {
        const bool is_right = *names[column] == '>';
        table.right_aligned |= (uint64_t)is_right << column;
        char *name = names[column] + is_right;
        char *bar = strchr(name, '|');
        if (bar)
            *bar = '\0';
        quote_csv(table.csv, name);
        end_cell(&table, bar ? bar + 1 : name);
    }
    return table;
}

void table_free(Table *table)
{
    if (!table->cells)
        return;
    g_string_free(table->cells, true);
    g_array_unref(table->offsets);
    g_string_free(table->csv, true);
    *table = (Table){0};
}

void table_text(Table *table, const char *string)
{
    quote_csv(table->csv, string);
    end_cell(table, string);
}

void table_format(Table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    table_text(table, text);
}

void table_value(Table *table, double value, const char *shown)
{
    const size_t start = table->csv->len;
    if (!isnan(value))
        g_string_append_printf(table->csv, "%.12g", value + 0.0); /* never -0 */
    end_cell(table, shown ? shown : table->csv->str + start);
}

void table_number(Table *table, double value)
{
    table_value(table, value, NULL);
}

void table_estimate(Table *table, const Estimate *estimate)
{
    table_number(table, estimate->mean);
    table_number(table, estimate->low);
    table_number(table, estimate->high);
}

void table_integer(Table *table, uint64_t value)
{
    table_format(table, "%" PRIu64, value);
}

size_t table_rows(const Table *table)
{
    return table->columns == 0 ? 0 : table->offsets->len / table->columns;
}

const char *table_cell(const Table *table, size_t row, size_t column)
{
    return table->cells->str + g_array_index(table->offsets, size_t, row * table->columns + column);
}

static size_t cell_width(const Table *table, size_t row, size_t column)
{
    const char *cell = table_cell(table, row, column);
    return display_width(cell, strlen(cell));
}

static void write_aligned_row(const Table *table, size_t row, const size_t *widths, GString *out)
{
    g_autoptr(GString) line = g_string_new("");
    for (size_t column = 0; column < table->columns; column++) {
        const int padding = (int)(widths[column] - cell_width(table, row, column));
        const bool right = table->right_aligned >> column & 1;
        g_string_append_printf(line, "  %*s", right ? padding : 0, "");
        quote_plain(line, table_cell(table, row, column));
        g_string_append_printf(line, "%*s", right ? 0 : padding, "");
    }
    g_string_append_printf(out, "%s\n", g_strchomp(line->str));
}

void table_write_aligned(const Table *table, GString *out)
{
    size_t widths[MOST_COLUMNS] = {0};
    for (size_t row = 0; row < table_rows(table); row++)
        for (size_t column = 0; column < table->columns; column++)
            widths[column] = MAX(widths[column], cell_width(table, row, column));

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
