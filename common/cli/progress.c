#include "common/cli/progress.h"

#include "common/quote.h"
#include "fib/retry/fibretry.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, TASK_WIDTH = 44 };
static const double REDRAW_SECONDS = 0.1;

static volatile sig_atomic_t line_is_showing;

static bool redraw_is_due(void)
{
    static double last_drawn;
    const double now = (double)fibretry_now() * 1e-9;
    if (last_drawn == 0) /* work that ends at once shows nothing */
        last_drawn = now;
    if (now - last_drawn < REDRAW_SECONDS)
        return false;
    last_drawn = now;
    return true;
}

void progress_show(const char *task, double done)
{
    if (!redraw_is_due() || !isatty(STDERR_FILENO))
        return;
    done = fmin(fmax(done, 0), 1);
    char shortened[TASK_WIDTH + 1];
    snprintf(shortened, sizeof shortened, "%s", task);

    Text line = {0};
    text_add(&line, "\r  ");
    for (int i = 0; i < BAR_WIDTH; i++)
        text_add(&line, i < (int)(done * BAR_WIDTH) ? "█" : "░");
    text_format(&line, " %3.0f%%  ", floor(done * 100));
    quote_plain(&line, shortened);
    text_add(&line, "\033[K");
    line_is_showing = 1;
    fputs(text_string(&line), stderr);
    text_free(&line);
}

void progress_clear(void)
{
    static const char erase[] = "\r\033[K";
    if (line_is_showing && write(STDERR_FILENO, erase, sizeof erase - 1) > 0)
        line_is_showing = 0;
}
