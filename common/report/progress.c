/* One line of progress on stderr, when that is a terminal. Call these from one thread. */
#include "common/report/console.h"

#include "common/cli/terminal.h"
#include "common/report/quote.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, TASK_WIDTH = 44 };
enum { REDRAW_MICROSECONDS = 100000 };

void progress_show(const char *task, double done)
{
    static gint64 last_drawn;
    const gint64 now = g_get_monotonic_time();
    if (last_drawn == 0) /* work that ends at once shows nothing */
        last_drawn = now;
    if (now - last_drawn < REDRAW_MICROSECONDS)
        return;
    last_drawn = now;
    if (!isatty(STDERR_FILENO))
        return;
    done = fmin(fmax(done, 0), 1);
    char shortened[TASK_WIDTH + 1];
    snprintf(shortened, sizeof shortened, "%s", task);

    g_autoptr(GString) line = g_string_new("  ");
    for (int i = 0; i < BAR_WIDTH; i++)
        g_string_append(line, i < (int)(done * BAR_WIDTH) ? "█" : "░");
    g_string_append_printf(line, " %3.0f%%  ", floor(done * 100));
    quote_plain(line, shortened);
    terminal_show_status(line->str);
}
