#include "common/report/plot.h"

#include "common/report/assets.h"
#include "common/report/interrupt.h"
#include "common/report/quote.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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

void plot_arrays(Plot *plot, const char *variables, size_t count)
{
    g_auto(GStrv) names = g_strsplit(variables, " ", 0);
    for (char **name = names; *name; name++)
        g_string_append_printf(plot->variables, "array %s[%zu]\n", *name, MAX(count, 1));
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

static void write_script(Plot *plot, const char *template_name)
{
    plot_number(plot, "width", PLOT_WIDTH);
    plot_number(plot, "height", plot->height);
    g_autoptr(GString) script = g_string_new("");
    g_string_printf(script,
                    "# Redraw with: gnuplot %s.gp\nset encoding utf8\n\n%s\n"
                    "do for [format in \"svg png\"] {\n\n%s\n%sunset output\n\n}\n",
                    plot->name, plot->variables->str, asset_text("style.gp"),
                    asset_text(template_name));
    report_file(plot->report, file_name(plot, "gp").text, script);
}

static const char *last_line(char *messages)
{
    char *newline = strrchr(g_strchomp(messages), '\n');
    const char *line = g_strchug(newline ? newline : messages);
    return *line ? line : "it gave no reason";
}

/* In the folder's draft. On failure, quotes the last thing that it said. */
static bool run_gnuplot(const Folder *folder, const char *script, Error *error)
{
    const char *const command[] = {"gnuplot", "--default-settings", script, NULL};
    const GSpawnFlags flags =
        G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL;
    GPid child = 0;
    int messages = -1;
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, there would be no status to wait for */
    if (!g_spawn_async_with_pipes_and_fds(folder_draft(folder), command, NULL, flags, NULL, NULL,
                                          -1, -1, -1, NULL, NULL, 0, &child, NULL, NULL, &messages,
                                          NULL))
        return fail_system(error, "cannot run gnuplot (on Debian or Ubuntu, install gnuplot-nox)");

    interrupt_set_child(child);
    g_autoptr(GString) said = g_string_new("");
    char chunk[1024];
    for (ssize_t got = 0; (got = read(messages, chunk, sizeof chunk)) > 0;)
        g_string_append_len(said, chunk, got);
    close(messages);
    int status = 0;
    const bool ok = waitpid(child, &status, 0) == child && status == 0;
    interrupt_set_child(0);
    return ok || fail_system(error, "gnuplot failed on %s (%.300s)", script, last_line(said->str));
}

/* gnuplot exits 0 when the disk fills, so look for each image's last bytes. */
static bool are_whole(const GString *svg, const GString *png)
{
    static const char PNG_END[] = "IEND\xAE\x42\x60\x82";
    return strstr(svg->str, "</svg>") && memmem(png->str, png->len, PNG_END, strlen(PNG_END));
}

/*
 * First writes it again, longer. If gnuplot stopped for want of room, so does this, and then the
 * last report is kept whole.
 */
static void discard_image(Report *report, const char *name, GString *image)
{
    enum { SPARE_BYTES = 65536 };
    g_string_append_printf(image, "%*s", SPARE_BYTES, "");
    report_file(report, name, image);
    folder_remove(report->folder, name);
}

static void draw(const Plot *plot, const char *caption)
{
    Report *report = plot->report;
    Error failure = {0};
    const bool ran = run_gnuplot(report->folder, file_name(plot, "gp").text, &failure);
    g_autoptr(GString) svg = folder_read(report->folder, file_name(plot, "svg").text);
    g_autoptr(GString) png = folder_read(report->folder, file_name(plot, "png").text);
    if (ran && are_whole(svg, png)) {
        report_figure(report, svg, plot->title, caption);
        return;
    }
    if (ran)
        error_set(&failure, ERROR_SYSTEM, "gnuplot left %s unfinished", plot->name);
    if (report->plot_error.kind == ERROR_NONE)
        report->plot_error = failure;
    discard_image(report, file_name(plot, "svg").text, svg);
    discard_image(report, file_name(plot, "png").text, png);
}

void plot_finish(Plot *plot, const char *template_name, const char *caption)
{
    report_file(plot->report, file_name(plot, "dat").text, plot->data);
    write_script(plot, template_name);
    if (plot->report->error.kind == ERROR_NONE)
        draw(plot, caption);
    g_string_free(plot->variables, true);
    g_string_free(plot->data, true);
}
