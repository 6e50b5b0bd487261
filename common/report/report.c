#include "common/report/report.h"

#include "common/cli/terminal.h"
#include "common/quote.h"
#include "common/report/assets.h"
#include "common/utf8.h"
#include "common/version.h"

#include <string.h>

static const char PAGE[] = "report.html";

bool report_open(Report *report, const char *path, const char *main_table, Error *error)
{
    *report = (Report){.path = path, .folder = folder_open(path, error)};
    return report->folder && folder_check_name(report->folder, main_table, error) &&
           folder_check_name(report->folder, PAGE, error);
}

void report_close(Report *report)
{
    folder_close(report->folder);
    text_free(&report->page);
    *report = (Report){0};
}

void report_file(Report *report, const char *name, const Text *contents)
{
    if (report->error.kind != ERROR_NONE)
        return;
    if (text_any_failed())
        (void)fail_memory(&report->error);
    else
        folder_write(report->folder, name, contents, &report->error);
}

void report_csv(Report *report, const char *name, const Table *table)
{
    Text csv = {0};
    table_write_csv(table, &csv);
    report_file(report, name, &csv);
    text_free(&csv);
}

static void add_element(Text *page, const char *tag, const char *attributes, const char *content)
{
    text_format(page, "<%s%s>", tag, attributes);
    quote_html(page, content);
    text_format(page, "</%s>\n", tag);
}

void report_title(Report *report, const char *title)
{
    Text *page = &report->page;
    text_add(page, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                   "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    add_element(page, "title", "", title);
    text_format(page, "<style>\n%s</style>\n</head>\n<body>\n", asset_text("report.css"));
    add_element(page, "h1", "", title);
}

void report_verdict(Report *report, const char *paragraphs)
{
    text_add(&report->page, "<div class=\"verdict\">\n");
    report_paragraphs(report, paragraphs);
    text_add(&report->page, "</div>\n");
}

void report_heading(Report *report, const char *heading)
{
    add_element(&report->page, "h2", "", heading);
}

void report_paragraphs(Report *report, const char *paragraphs)
{
    Text line = {0};
    for (; *paragraphs; paragraphs += strspn(paragraphs, "\n")) {
        const size_t indent = strspn(paragraphs, " ");
        const size_t length = strcspn(paragraphs, "\n");
        text_clear(&line);
        text_add_bytes(&line, paragraphs + indent, length - indent);
        add_element(&report->page, indent ? "pre" : "p", "", text_string(&line));
        paragraphs += length;
    }
    text_free(&line);
}

/* The columns that a cell needs. Words wrap, and very long ones break; a number does neither. */
static size_t least_width(const char *cell, bool is_number)
{
    enum { LONGEST_WORD = 16, MOST_LINES = 4, WIDEST_TEXT = 28 };
    const size_t whole = utf8_width(cell, strlen(cell));
    size_t width = whole / MOST_LINES < WIDEST_TEXT ? whole / MOST_LINES : WIDEST_TEXT;
    for (; *cell; cell += strspn(cell, " ")) {
        const size_t length = strcspn(cell, " ");
        const size_t letters = utf8_width(cell, length);
        const size_t word = letters < LONGEST_WORD ? letters : LONGEST_WORD;
        width = word > width ? word : width;
        cell += length;
    }
    return is_number ? whole : width;
}

static size_t column_width(const Table *table, size_t column)
{
    size_t widest = 0;
    for (size_t row = 0; row < table_rows(table); row++) {
        const size_t width = least_width(table_cell(table, row, column),
                                         row > 0 && (table->right_aligned >> column & 1));
        widest = width > widest ? width : widest;
    }
    return widest;
}

static void add_cell(Text *page, const Table *table, size_t row, size_t column)
{
    const char *tag = row == 0 ? "th" : "td";
    text_format(page, "<%s%s", tag, table->right_aligned >> column & 1 ? " class=\"number\"" : "");
    if (row == 0) {
        text_format(page, " style=\"min-width: %zuch\">", column_width(table, column) * 7 / 8);
    } else {
        text_add(page, " data-column=\"");
        quote_html(page, table_cell(table, 0, column));
        text_add(page, "\">");
    }
    quote_html(page, table_cell(table, row, column));
    text_format(page, "</%s>\n", tag);
}

void report_code(Report *report, const char *lines)
{
    Text line = {0};
    text_add(&report->page, "<pre>");
    for (size_t length = 0; *lines; lines += length + (lines[length] == '\n')) {
        length = strcspn(lines, "\n");
        text_clear(&line);
        text_add_bytes(&line, lines, length);
        quote_html(&report->page, text_string(&line));
        text_add(&report->page, "\n");
    }
    text_add(&report->page, "</pre>\n");
    text_free(&line);
}

void report_table(Report *report, const Table *table)
{
    enum { PADDING = 2 };
    size_t letters = 0; /* report.css stacks the cells of a table that has less room than this */
    for (size_t column = 0; column < table->columns; column++)
        letters += column_width(table, column) + PADDING;
    Text *page = &report->page;
    text_format(page, "<div class=\"table\" style=\"--letters: %zu\"><table>\n", letters);
    for (size_t row = 0; row < table_rows(table); row++) {
        /* An empty first cell continues the group above. */
        text_add(page, *table_cell(table, row, 0) ? "<tr class=\"group\">\n" : "<tr>\n");
        for (size_t column = 0; column < table->columns; column++)
            add_cell(page, table, row, column);
        text_add(page, "</tr>\n");
    }
    text_add(page, "</table></div>\n");
}

static void add_base64(Text *out, const Text *data)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < data->length; i += 3) {
        const size_t present = data->length - i < 3 ? data->length - i : 3;
        uint32_t bits = 0;
        for (size_t j = 0; j < present; j++)
            bits |= (uint32_t)(uint8_t)data->bytes[i + j] << (16 - 8 * j);
        char group[] = "====";
        for (size_t j = 0; j <= present; j++)
            group[j] = digits[bits >> (18 - 6 * j) & 63];
        text_add(out, group);
    }
}

void report_figure(Report *report, const Text *svg, const char *description, const char *caption)
{
    /* As an <img>, each plot keeps its SVG ids to itself. */
    Text *page = &report->page;
    text_add(page, "<figure>\n<div class=\"plot\"><img alt=\"");
    quote_html(page, description);
    text_add(page, "\" src=\"data:image/svg+xml;base64,");
    add_base64(page, svg);
    text_add(page, "\"></div>\n");
    add_element(page, "figcaption", "", caption);
    text_add(page, "</figure>\n");
}

bool report_publish(Report *report, const char *command, Error *error)
{
    const bool plots_failed = report->plot_error.kind != ERROR_NONE;
    if (plots_failed) {
        report_heading(report, "Missing plots");
        add_element(&report->page, "p", "", report->plot_error.message);
    }
    report_heading(report, "Reproduce this report");
    add_element(&report->page, "pre", "", command);
    text_format(&report->page,
                "<footer>fibretry %s. The CSV tables are beside this page, and so is each plot, as "
                "PNG and SVG; <code>gnuplot NAME.gp</code> redraws one from its data.</footer>\n"
                "</body>\n</html>\n",
                PROJECT_VERSION);
    report_file(report, PAGE, &report->page);
    if (report->error.kind != ERROR_NONE) {
        *error = report->error;
        return false;
    }
    if (!folder_publish(report->folder, error))
        return false;
    return !plots_failed || fail_system(error, "%s; the tables are saved in '%s'",
                                        report->plot_error.message, report->path);
}

void report_announce(const Report *report)
{
    Text line = {0};
    text_add(&line, "Plots, tables and the report: ");
    quote_plain(&line, report->path);
    text_format(&line, "%s%s\n", report->path[strlen(report->path) - 1] == '/' ? "" : "/", PAGE);
    terminal_text(&line);
    text_free(&line);
}
