#include "common/report/report.h"

#include "common/report/assets.h"
#include "common/report/console.h"
#include "common/report/quote.h"

#include <string.h>

static const char PAGE[] = "report.html";

bool report_open(Report *report, const char *path, const char *main_table, Error *error)
{
    *report = (Report){.path = path, .folder = folder_open(path, error), .page = g_string_new("")};
    return report->folder && folder_check_name(report->folder, main_table, error) &&
           folder_check_name(report->folder, PAGE, error);
}

void report_close(Report *report)
{
    folder_close(report->folder);
    if (report->page)
        g_string_free(report->page, true);
    *report = (Report){0};
}

void report_file(Report *report, const char *name, const GString *contents)
{
    if (report->error.kind == ERROR_NONE)
        folder_write(report->folder, name, contents, &report->error);
}

void report_csv(Report *report, const char *name, const Table *table)
{
    report_file(report, name, table->csv);
}

static void add_element(GString *page, const char *tag, const char *content)
{
    g_string_append_printf(page, "<%s>", tag);
    quote_html(page, content);
    g_string_append_printf(page, "</%s>\n", tag);
}

void report_title(Report *report, const char *title)
{
    GString *page = report->page;
    g_string_append(page,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    add_element(page, "title", title);
    g_string_append_printf(page, "<style>\n%s</style>\n</head>\n<body>\n",
                           asset_text("report.css"));
    add_element(page, "h1", title);
}

void report_verdict(Report *report, const char *paragraphs)
{
    g_string_append(report->page, "<div class=\"verdict\">\n");
    report_paragraphs(report, paragraphs);
    g_string_append(report->page, "</div>\n");
}

void report_heading(Report *report, const char *heading)
{
    add_element(report->page, "h2", heading);
}

void report_paragraphs(Report *report, const char *paragraphs)
{
    g_auto(GStrv) lines = g_strsplit(paragraphs, "\n", 0);
    for (char **line = lines; *line; line++)
        if (**line)
            add_element(report->page, **line == ' ' ? "pre" : "p", *line + strspn(*line, " "));
}

void report_code(Report *report, const char *lines)
{
    g_auto(GStrv) each = g_strsplit(lines, "\n", 0);
    g_string_append(report->page, "<pre>");
    for (char **line = each; *line; line++) {
        quote_html(report->page, *line);
        g_string_append(report->page, line[1] ? "\n" : "");
    }
    g_string_append(report->page, "</pre>\n");
}

void report_table(Report *report, const Table *table)
{
    GString *page = report->page;
    g_string_append(page, "<div class=\"table\"><table>\n");
    for (size_t row = 0; row < table_rows(table); row++) {
        /* An empty first cell continues the group above. */
        g_string_append(page, *table_cell(table, row, 0) ? "<tr class=\"group\">\n" : "<tr>\n");
        for (size_t column = 0; column < table->columns; column++) {
            const char *tag = row == 0 ? "th" : "td";
            g_string_append_printf(page, "<%s%s>", tag,
                                   table->right_aligned >> column & 1 ? " class=\"number\"" : "");
            quote_html(page, table_cell(table, row, column));
            g_string_append_printf(page, "</%s>\n", tag);
        }
        g_string_append(page, "</tr>\n");
    }
    g_string_append(page, "</table></div>\n");
}

void report_figure(Report *report, const GString *svg, const char *description, const char *caption)
{
    /* As an <img>, each plot keeps its SVG ids to itself. */
    GString *page = report->page;
    g_string_append(page, "<figure>\n<div class=\"plot\"><img alt=\"");
    quote_html(page, description);
    g_string_append(page, "\" src=\"data:image/svg+xml;base64,");
    g_autofree char *base64 = g_base64_encode((const guchar *)svg->str, svg->len);
    g_string_append(page, base64);
    g_string_append(page, "\"></div>\n");
    add_element(page, "figcaption", caption);
    g_string_append(page, "</figure>\n");
}

bool report_publish(Report *report, const char *command, Error *error)
{
    const bool plots_failed = report->plot_error.kind != ERROR_NONE;
    if (plots_failed) {
        report_heading(report, "Missing plots");
        add_element(report->page, "p", report->plot_error.message);
    }
    report_heading(report, "Reproduce this report");
    add_element(report->page, "pre", command);
    g_string_append_printf(
        report->page,
        "<footer>fibretry %s. The CSV tables are beside this page, and so is each plot, as "
        "PNG and SVG; <code>gnuplot NAME.gp</code> redraws one from its data.</footer>\n"
        "</body>\n</html>\n",
        PROJECT_VERSION);
    report_file(report, PAGE, report->page);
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
    g_autoptr(GString) line = g_string_new("Plots, tables and the report: ");
    quote_plain(line, report->path);
    g_string_append_printf(line, "%s%s\n", report->path[strlen(report->path) - 1] == '/' ? "" : "/",
                           PAGE);
    console_text(line);
}
