/* Labelled rows, each with a value on a log axis, drawn by scripts/plots/dots.gp. */
#include "common/report/chart.h"

#include "common/report/caption.h"
#include "common/units.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* In pixels. */
enum { ROW_HEIGHT = 23, FRAME_HEIGHT = 120, LETTER = 8, LABEL_GAPS = 50, VALUE_GAP = 20 };
enum { RIGHT_MARGIN = 30 }; /* as in dots.gp */

enum { WIDEST_LABEL = 48, WIDEST_HEADING = 100 }; /* in letters */
enum { MOST_TICS = 10 };

static Caption value_text(const DotRow *row, Scale scale)
{
    Caption text = {""};
    const double mean = row->value.mean;
    if (row->colour)
        snprintf(text.text, sizeof text.text, "%s%s%.80s",
                 (scale == SCALE_LOG ? show_number(mean) : show_duration(mean)).text,
                 row->note ? "  " : "", row->note ? row->note : "");
    return text;
}

/* Rows may share a label only under different headings. */
static void write_labels(Plot *plot, const DotRow *rows, size_t count, double *widest)
{
    g_autofree Caption *labels = g_new0(Caption, count);
    g_autofree char **texts = g_new0(char *, count);
    size_t headings = 0;
    for (size_t i = 0; i < count; i++) {
        labels[i] = label_fit(rows[i].label, sizeof(Caption));
        if (!rows[i].colour)
            texts[headings++] = labels[i].text;
    }
    labels_fit(texts, headings, WIDEST_HEADING);
    for (size_t i = 0; i < count; i++) {
        size_t members = 0;
        for (; i < count && rows[i].colour; i++)
            texts[members++] = labels[i].text;
        labels_fit(texts, members, WIDEST_LABEL);
    }
    for (size_t i = 0; i < count; i++) {
        plot_string_at(plot, "row_label", i, labels[i].text);
        if (rows[i].colour)
            *widest = fmax(*widest, (double)display_width(labels[i].text, strlen(labels[i].text)));
    }
}

void dots_draw(Plot *plot, const DotRow *rows, size_t count, ChartAxis axis, const char *caption)
{
    plot_arrays(plot, "row_label colour value_text text_x", count);
    plot_block(plot, "row mean low high");
    double low = HUGE_VAL;
    double high = 0;
    double widest_label = 0;
    double widest_value = 0;
    bool lacks_dot = false;
    write_labels(plot, rows, count, &widest_label);
    for (size_t i = 0; i < count; i++) {
        const Estimate *value = &rows[i].value;
        const bool is_drawn = rows[i].colour && isfinite(value->mean) && value->mean > 0;
        lacks_dot |= rows[i].colour && !is_drawn;
        const double from = value->low > 0 ? fmin(value->low, value->mean) : value->mean;
        const double to = isfinite(value->high) ? fmax(value->high, value->mean) : value->mean;
        const Caption text = value_text(&rows[i], axis.scale);
        plot_string_at(plot, "colour", i, rows[i].colour ? rows[i].colour : "");
        plot_string_at(plot, "value_text", i, text.text);
        plot_number_at(plot, "text_x", i, is_drawn ? to : 0);
        PLOT_ROW(plot, (double)i + 1, is_drawn ? value->mean : (double)NAN, from, to);
        low = is_drawn ? fmin(low, from) : low;
        high = is_drawn ? fmax(high, to) : high;
        widest_value = fmax(widest_value, (double)strlen(text.text));
    }

    /* The axis runs on past the last dot, to make room for its text. */
    const double left = LABEL_GAPS + LETTER * widest_label;
    const double text_share =
        fmin((LETTER * widest_value + VALUE_GAP) / (PLOT_WIDTH - left - RIGHT_MARGIN), 0.6);
    axis.low = low / 1.4;
    axis.high = high * pow(fmax(high / axis.low, 2), text_share / (1 - text_share));
    if (isinf(low))
        axis = (ChartAxis){.label = "Nothing to draw: each value is zero, infinite or unknown",
                           .scale = SCALE_BLANK};
    g_autofree char *x_axis = axis_command("x", axis, MOST_TICS);
    plot_string(plot, "x_axis", x_axis);
    plot_string(plot, "x_label", axis.label);
    plot_number(plot, "left_margin", left);
    g_autofree char *whole = g_strconcat(
        caption, lacks_dot ? " A value that is zero, infinite (∞) or unknown (–) has no dot." : "",
        NULL);
    plot->height = FRAME_HEIGHT + ROW_HEIGHT * (int)count;
    plot_finish(plot, "dots.gp", whole);
}
