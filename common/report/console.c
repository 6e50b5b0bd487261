#include "common/report/console.h"

#include "common/cli/terminal.h"
#include "common/report/caption.h"
#include "common/report/interrupt.h"
#include "common/report/quote.h"

#include <gsl/gsl_errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { WIDEST_PARAGRAPH = 100, NARROWEST_PARAGRAPH = 40 };

/* Given back when memory runs out, since the stack may have to grow to say so. */
enum { RESERVE_BYTES = 256 << 10 };
static void *reserve;

/* GLib's errors are fatal. In the parts that we use, they mean that memory or threads ran out. */
static void end_for_lack_of_memory(const char *domain, GLogLevelFlags level, const char *message,
                                   void *context)
{
    (void)domain, (void)level, (void)message, (void)context;
    static GMutex first_thread;
    g_mutex_lock(&first_thread);
    free(reserve);
    interrupt_tidy_up();
    terminal_note(OUT_OF_MEMORY);
    _exit(ERROR_SYSTEM);
}

void console_start(const char *program)
{
    terminal_start(program);
    reserve = malloc(RESERVE_BYTES);
    gsl_set_error_handler_off(); /* it aborts, even on a harmless underflow */
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      end_for_lack_of_memory, NULL);
}

void console_text(const GString *text)
{
    terminal_write(text->str, text->len);
}

void console_heading(const char *heading)
{
    const char *kind = getenv("TERM");
    const bool bold =
        isatty(STDOUT_FILENO) && !getenv("NO_COLOR") && kind && strcmp(kind, "dumb") != 0;
    g_autoptr(GString) out = g_string_new(bold ? "\033[1m" : "");
    quote_plain(out, heading);
    g_string_append(out, bold ? "\033[0m\n\n" : "\n\n");
    console_text(out);
}

static size_t paragraph_width(void)
{
    struct winsize size = {0};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col < NARROWEST_PARAGRAPH ||
        size.ws_col > WIDEST_PARAGRAPH)
        return WIDEST_PARAGRAPH;
    return size.ws_col;
}

static void wrap(const char *words, size_t width, GString *out)
{
    for (size_t column = 0; *words; words += strspn(words, " ")) {
        const size_t length = strcspn(words, " ");
        const size_t needed = display_width(words, length);
        if (column > 0) {
            const bool fits = column + 1 + needed <= width;
            g_string_append(out, fits ? " " : "\n");
            column = fits ? column + 1 : 0;
        }
        g_string_append_len(out, words, (gssize)length);
        column += needed;
        words += length;
    }
}

void console_paragraphs(const char *paragraphs)
{
    g_autoptr(GString) out = g_string_new("");
    g_auto(GStrv) lines = g_strsplit(paragraphs, "\n", 0);
    for (char **line = lines; *line; line++) {
        g_autoptr(GString) plain = g_string_new("");
        quote_plain(plain, *line);
        if (**line == ' ') /* a command to copy, which must stay on one line */
            g_string_append(out, plain->str);
        else
            wrap(plain->str, paragraph_width(), out);
        g_string_append(out, **line ? "\n\n" : "");
    }
    console_text(out);
}

void console_table(const Table *table)
{
    g_autoptr(GString) out = g_string_new("");
    table_write_aligned(table, out);
    g_string_append(out, "\n");
    console_text(out);
}

void console_csv(const Table *table)
{
    console_text(table->csv);
}
