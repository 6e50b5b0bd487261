#include "common/cli/terminal.h"

#include "common/cli/progress.h"
#include "common/quote.h"
#include "common/utf8.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { WIDEST_PARAGRAPH = 100, NARROWEST_PARAGRAPH = 40 };

static const char *program_name = "fibretry";
static int write_failure; /* the errno of the first thing that could not be printed */

void terminal_start(const char *program)
{
    program_name = program;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void terminal_note(const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    Text line = {0};
    quote_plain(&line, message);
    progress_clear();
    fprintf(stderr, "%s: %s\n", program_name, line.failed ? "out of memory" : text_string(&line));
    text_free(&line);
}

int terminal_finish(const Error *error)
{
    progress_clear();
    const int earlier = errno;
    if (fflush(stdout) != 0 && !write_failure)
        write_failure = errno;
    if (ferror(stdout) && !write_failure)
        write_failure = earlier ? earlier : EIO;
    if (text_any_failed() && !write_failure)
        write_failure = ENOMEM;

    if (error->kind != ERROR_NONE) {
        terminal_note("%s", error->message);
        return (int)error->kind;
    }
    if (write_failure) {
        terminal_note("cannot write to standard output: %s", strerror(write_failure));
        return ERROR_SYSTEM;
    }
    return EXIT_SUCCESS;
}

void terminal_text(const Text *text)
{
    progress_clear();
    if (write_failure)
        return;
    if (text_any_failed())
        write_failure = ENOMEM;
    else if (fwrite(text_string(text), 1, text->length, stdout) != text->length)
        write_failure = errno;
}

static void print_and_free(Text *text)
{
    terminal_text(text);
    text_free(text);
}

void terminal_heading(const char *heading)
{
    const char *kind = getenv("TERM");
    const bool bold =
        isatty(STDOUT_FILENO) && !getenv("NO_COLOR") && kind && strcmp(kind, "dumb") != 0;
    Text out = {0};
    text_add(&out, bold ? "\033[1m" : "");
    quote_plain(&out, heading);
    text_add(&out, bold ? "\033[0m\n\n" : "\n\n");
    print_and_free(&out);
}

static size_t paragraph_width(void)
{
    struct winsize size = {0};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_col < NARROWEST_PARAGRAPH ||
        size.ws_col > WIDEST_PARAGRAPH)
        return WIDEST_PARAGRAPH;
    return size.ws_col;
}

static void wrap(const char *words, size_t width, Text *out)
{
    for (size_t column = 0; *words; words += strspn(words, " ")) {
        const size_t length = strcspn(words, " ");
        const size_t needed = utf8_width(words, length);
        if (column > 0) {
            const bool fits = column + 1 + needed <= width;
            text_add(out, fits ? " " : "\n");
            column = fits ? column + 1 : 0;
        }
        text_add_bytes(out, words, length);
        column += needed;
        words += length;
    }
}

void terminal_paragraphs(const char *paragraphs)
{
    Text out = {0};
    Text raw = {0};
    Text plain = {0};
    for (; *paragraphs; paragraphs += strspn(paragraphs, "\n")) {
        text_clear(&raw);
        text_clear(&plain);
        const size_t length = strcspn(paragraphs, "\n");
        text_add_bytes(&raw, paragraphs, length);
        quote_plain(&plain, text_string(&raw));
        if (paragraphs[0] == ' ') /* a command to copy, which must stay on one line */
            text_add(&out, text_string(&plain));
        else
            wrap(text_string(&plain), paragraph_width(), &out);
        text_add(&out, "\n\n");
        paragraphs += length;
    }
    text_free(&raw);
    text_free(&plain);
    print_and_free(&out);
}

void terminal_table(const Table *table)
{
    Text out = {0};
    table_write_aligned(table, &out);
    text_add(&out, "\n");
    print_and_free(&out);
}

void terminal_csv(const Table *table)
{
    Text out = {0};
    table_write_csv(table, &out);
    print_and_free(&out);
}
