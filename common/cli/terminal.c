#include "common/cli/terminal.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wctype.h>

static const char *program_name = "fibretry";
static int write_failure; /* the errno of the first thing that could not be printed */
static volatile sig_atomic_t status_is_showing;

void terminal_start(const char *program)
{
    program_name = program;
    setlocale(LC_CTYPE, "C.UTF-8"); /* for mask_controls; numbers keep the C locale */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

/* Users' text must not steer the terminal: controls become spaces, and invalid bytes '?'. */
static void mask_controls(char *text)
{
    while (*text) {
        wchar_t character = 0;
        const int size = mbtowc(&character, text, strlen(text));
        if (size < 0)
            *text = '?';
        else if (iswcntrl((wint_t)character))
            memset(text, ' ', (size_t)size);
        text += size < 0 ? 1 : size;
    }
}

void terminal_note(const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    mask_controls(message);
    terminal_clear_status();
    fprintf(stderr, "%s: %s\n", program_name, message);
}

int terminal_finish(const Error *error)
{
    terminal_clear_status();
    const int earlier = errno;
    if (fflush(stdout) != 0 && !write_failure)
        write_failure = errno;
    if (ferror(stdout) && !write_failure)
        write_failure = earlier ? earlier : EIO;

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

void terminal_write(const char *bytes, size_t length)
{
    terminal_clear_status();
    if (!write_failure && fwrite(bytes, 1, length, stdout) != length)
        write_failure = errno;
}

void terminal_show_status(const char *line)
{
    status_is_showing = 1;
    fprintf(stderr, "\r%s\033[K", line);
}

void terminal_clear_status(void)
{
    static const char erase[] = "\r\033[K";
    if (status_is_showing && write(STDERR_FILENO, erase, sizeof erase - 1) > 0)
        status_is_showing = 0;
}
