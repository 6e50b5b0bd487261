#include "common/report/plot.h"

#include "common/report/assets.h"
#include "common/report/gnuplot.h"
#include "common/report/quote.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char text[96];
} FileName;

const char *plot_colour(size_t index)
{
    static const char *const colours[PLOT_COLOURS] = {
        "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9",
        "#333333", "#882255", "#332288", "#999933", "#44aa99", "#aa4499",
        "#117733", "#888888", "#cc6677", "#661100", "#6699cc",
    };
    return colours[index % PLOT_COLOURS];
}

static FileName file_name(const Plot *plot, const char *extension)
{
    FileName name;
    snprintf(name.text, sizeof name.text, "%s.%s", plot->name, extension);
    return name;
}

Plot plot_begin(Report *report, const char *name, const char *title)
{
    Plot plot = {.report = report,
                 .name = name,
                 .title = title,
                 .height = PLOT_HEIGHT,
                 .variables = g_string_new(""),
                 .data = g_string_new("")};
    plot_string(&plot, "name", name);
    plot_string(&plot, "data", file_name(&plot, "dat").text);
    plot_string(&plot, "heading", title);
    return plot;
}

static void add_number(GString *out, double value)
{
    if (isfinite(value))
        g_string_append_printf(out, "%.9g", value);
    else
        g_string_append(out, "NaN");
}

void plot_number(Plot *plot, const char *variable, double value)
{
    g_string_append_printf(plot->variables, "%s = ", variable);
    add_number(plot->variables, value);
    g_string_append(plot->variables, "\n");
}

void plot_string(Plot *plot, const char *variable, const char *value)
{
    g_string_append_printf(plot->variables, "%s = ", variable);
    quote_gnuplot(plot->variables, value);
    g_string_append(plot->variables, "\n");
}

void plot_array(Plot *plot, const char *variable, size_t count)
{
    g_string_append_printf(plot->variables, "array %s[%zu]\n", variable, count > 0 ? count : 1);
}

void plot_number_at(Plot *plot, const char *variable, size_t index, double value)
{
    g_string_append_printf(plot->variables, "%s[%zu]", variable, index + 1);
    plot_number(plot, "", value);
}

void plot_string_at(Plot *plot, const char *variable, size_t index, const char *value)
{
    g_string_append_printf(plot->variables, "%s[%zu]", variable, index + 1);
    plot_string(plot, "", value);
}

void plot_block(Plot *plot, const char *columns)
{
    g_string_append_printf(plot->data, "%s# %s\n", plot->data->len > 0 ? "\n\n" : "", columns);
}

void plot_row(Plot *plot, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_number(plot->data, values[i]);
        g_string_append(plot->data, i + 1 < count ? " " : "\n");
    }
}

static void add_indented(GString *out, const char *lines)
{
    while (*lines) {
        const size_t length = strcspn(lines, "\n");
        g_string_append_printf(out, "%s%.*s\n", length > 0 ? "    " : "", (int)length, lines);
        lines += length + (lines[length] == '\n');
    }
}

static void write_script(Plot *plot, const char *template_text)
{
    plot_number(plot, "width", PLOT_WIDTH);
    plot_number(plot, "height", plot->height);
    g_autoptr(GString) script = g_string_new("");
    g_string_append_printf(script, "# Redraw with: gnuplot %s.gp\nset encoding utf8\n\n%s\n",
                           plot->name, plot->variables->str);
    g_string_append(script, "do for [format in \"svg png\"] {\n");
    add_indented(script, asset_text("style.gp"));
    g_string_append(script, "\n");
    add_indented(script, template_text);
    g_string_append(script, "    unset output\n}\n");
    report_file(plot->report, file_name(plot, "gp").text, script);
}

/* gnuplot exits 0 when the disk fills, so look for each image's last bytes. */
static bool read_whole_images(const Plot *plot, GString *svg)
{
    const Folder *folder = plot->report->folder;
    g_autoptr(GString) png = g_string_new("");
    static const char PNG_END[] = "IEND\xAE\x42\x60\x82";
    return folder_read(folder, file_name(plot, "svg").text, svg) &&
           folder_read(folder, file_name(plot, "png").text, png) && strstr(svg->str, "</svg>") &&
           memmem(png->str, png->len, PNG_END, strlen(PNG_END));
}

/* If gnuplot stopped for want of room, so does this, and then the last report is kept whole. */
static void check_for_room(Report *report, const char *image)
{
    enum { SPARE_BYTES = 65536 };
    g_autoptr(GString) longer = g_string_new("");
    folder_read(report->folder, image, longer);
    g_string_append_printf(longer, "%*s", SPARE_BYTES, "");
    report_file(report, image, longer);
}

static void draw(const Plot *plot, const char *caption)
{
    Report *report = plot->report;
    const FileName images[] = {file_name(plot, "svg"), file_name(plot, "png")};
    g_autoptr(GString) svg = g_string_new("");
    for (size_t i = 0; i < COUNT_OF(images); i++)
        report_file(report, images[i].text, svg); /* empty, so that an interruption removes them */

    Error failure = {0};
    if (gnuplot_run(report->folder, file_name(plot, "gp").text, &failure) &&
        !read_whole_images(plot, svg))
        error_set(&failure, ERROR_SYSTEM, "gnuplot left %s unfinished", plot->name);
    if (failure.kind == ERROR_NONE) {
        report_figure(report, svg, plot->title, caption);
    } else {
        for (size_t i = 0; i < COUNT_OF(images); i++)
            check_for_room(report, images[i].text);
        for (size_t i = 0; i < COUNT_OF(images); i++)
            folder_remove(report->folder, images[i].text);
        if (report->plot_error.kind == ERROR_NONE)
            report->plot_error = failure;
    }
}

void plot_finish(Plot *plot, const char *template_name, const char *caption)
{
    Report *report = plot->report;
    const char *template_text = asset_text(template_name);
    if (template_text) {
        report_file(report, file_name(plot, "dat").text, plot->data);
        write_script(plot, template_text);
    } else {
        error_set(&report->error, ERROR_SYSTEM, "this build has no plot named %s", template_name);
    }
    if (report->error.kind == ERROR_NONE)
        draw(plot, caption);
    g_string_free(plot->variables, true);
    g_string_free(plot->data, true);
}
