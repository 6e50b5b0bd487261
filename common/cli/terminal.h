/* A program's stdout and stderr. Write errors are caught once, by terminal_finish. */
#ifndef COMMON_CLI_TERMINAL_H
#define COMMON_CLI_TERMINAL_H

#include "common/error.h"

#include <stddef.h>

/* Call first in main. A closed pipe or a file size limit then becomes an error, not a signal. */
void terminal_start(const char *program);

/* Prints the error, if any, as one line, checks that stdout was written, and gives the status. */
int terminal_finish(const Error *error);

/* One line on stderr, after the program's name. Control characters and invalid UTF-8 are masked. */
PRINTF_LIKE(1) void terminal_note(const char *format, ...);

void terminal_write(const char *bytes, size_t length);

/* A line on stderr that the next output erases. Clearing it is safe in a signal handler. */
void terminal_show_status(const char *line);
void terminal_clear_status(void);

#endif
