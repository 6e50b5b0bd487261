/* The one place where users' text is made safe for each language that we write. */
#ifndef COMMON_REPORT_QUOTE_H
#define COMMON_REPORT_QUOTE_H

#include <glib.h>
#include <stdbool.h>

/* One line for a terminal: control characters become spaces, and invalid UTF-8 becomes '?'. */
void quote_plain(GString *out, const char *string);

/* As quote_plain, for element content or a quoted attribute. */
void quote_html(GString *out, const char *string);

/* As quote_plain, as a gnuplot string with its quotes. */
void quote_gnuplot(GString *out, const char *string);

/* A CSV cell. One that a spreadsheet would run as a formula gains a leading apostrophe. */
void quote_csv(GString *out, const char *string);

/* One word for a shell. Control characters and invalid UTF-8 need the $'...' form. */
void quote_shell(GString *out, const char *string);

/* The program and argv[1...] as a shell command. Call it before options_parse reorders them. */
void quote_command(GString *out, const char *program, int argc, char *const *argv);

#endif
