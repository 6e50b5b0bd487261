/* What a program prints. Write errors are caught once, by terminal_finish. */
#ifndef COMMON_CLI_TERMINAL_H
#define COMMON_CLI_TERMINAL_H

#include "common/error.h"
#include "common/table.h"

/* Call first in main. A closed pipe or a file size limit then becomes an error, not a signal. */
void terminal_start(const char *program);

/* Prints the error, if any, as one line, checks that stdout was written, and gives the status. */
int terminal_finish(const Error *error);

/* One line on stderr, after the program's name. */
PRINTF_LIKE(1) void terminal_note(const char *format, ...);

void terminal_heading(const char *heading);

/* Each line is a paragraph, and is wrapped unless it starts with a space, as a command does. */
void terminal_paragraphs(const char *paragraphs);

void terminal_table(const Table *table);
void terminal_csv(const Table *table);
void terminal_text(const Text *text);

#endif
