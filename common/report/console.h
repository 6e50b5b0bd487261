/* What fibsim and fibbench print: headings, paragraphs and tables. */
#ifndef COMMON_REPORT_CONSOLE_H
#define COMMON_REPORT_CONSOLE_H

#include "common/report/table.h"

/*
 * Call first in main, in place of terminal_start. From then on no allocation by GLib needs a check:
 * one that fails ends the program with one line and status 1, and leaves the last report whole.
 */
void console_start(const char *program);

void console_heading(const char *heading);

/* Each line is a paragraph, and is wrapped unless it starts with a space, as a command does. */
void console_paragraphs(const char *paragraphs);

void console_table(const Table *table);
void console_csv(const Table *table);
void console_text(const GString *text);

/* `done` runs from 0 to 1. Cheap to call often: it redraws ten times a second at most. */
void progress_show(const char *task, double done);

#endif
