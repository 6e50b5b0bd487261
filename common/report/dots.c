#include "common/report/dots.h"

#include "common/units.h"
#include "common/utf8.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* In pixels. */
enum { ROW_HEIGHT = 23, FRAME_HEIGHT = 120, LETTER = 8, LABEL_GAPS = 50, VALUE_GAP = 20 };
enum { RIGHT_MARGIN = 30 }; /* as in dots.gp */

enum { WIDEST_LABEL = 44, WIDEST_HEADING = 100 }; /* in letters */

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

void dots_draw(Plot *plot, const DotRow *rows, size_t count, ChartAxis axis, const char *caption)
{
    static const char *const arrays[] = {"row_label", "colour", "value_text", "text_x"};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        plot_array(plot, arrays[i], count);
    plot_block(plot, "row mean low high");
    double low = HUGE_VAL;
    double high = 0;
    double widest_label = 0;
    double widest_value = 0;
    for (size_t i = 0; i < count; i++) {
        const Estimate *value = &rows[i].value;
        const bool has_dot = rows[i].colour && isfinite(value->mean) && value->mean > 0;
        const double from = value->low > 0 ? value->low : value->mean;
        const double to = fmax(value->high, value->mean);
        const Caption label =
            label_fit(rows[i].label, rows[i].colour ? WIDEST_LABEL : WIDEST_HEADING);
        const Caption text = value_text(&rows[i], axis.scale);
        plot_string_at(plot, "row_label", i, label.text);
        plot_string_at(plot, "colour", i, rows[i].colour ? rows[i].colour : "");
        plot_string_at(plot, "value_text", i, text.text);
        plot_number_at(plot, "text_x", i, has_dot ? to : 0);
        PLOT_ROW(plot, (double)i + 1, has_dot ? value->mean : (double)NAN, from, to);
        low = has_dot ? fmin(low, from) : low;
        high = has_dot ? fmax(high, to) : high;
        if (rows[i].colour)
            widest_label = fmax(widest_label, (double)utf8_width(label.text, strlen(label.text)));
        widest_value = fmax(widest_value, (double)strlen(text.text));
    }

    /* The axis runs on past the last dot, to make room for its text. */
    const double left = LABEL_GAPS + LETTER * widest_label;
    const double text_share =
        fmin((LETTER * widest_value + VALUE_GAP) / (PLOT_WIDTH - left - RIGHT_MARGIN), 0.6);
    low /= 1.4;
    high *= pow(fmax(high / low, 2), text_share / (1 - text_share));
    (axis.scale == SCALE_LOG ? plot_number_axis : plot_duration_axis)(plot, "x_axis", "x", low,
                                                                      high, 10);
    plot_string(plot, "x_label", axis.label);
    plot_number(plot, "left_margin", left);
    plot->height = FRAME_HEIGHT + ROW_HEIGHT * (int)count;
    plot_finish(plot, "dots.gp", caption);
}
