/* The one place where users' text is made safe for each language that we write. */
#ifndef COMMON_QUOTE_H
#define COMMON_QUOTE_H

#include "common/text.h"

/* One line for a terminal: control characters become spaces, and invalid UTF-8 becomes '?'. */
void quote_plain(Text *out, const char *string);

/* As quote_plain, for element content or a quoted attribute. */
void quote_html(Text *out, const char *string);

/* As quote_plain, as a gnuplot string with its quotes. */
void quote_gnuplot(Text *out, const char *string);

/* A CSV cell. One that a spreadsheet would run as a formula gains a leading apostrophe. */
void quote_csv(Text *out, const char *string);

/* One word for a shell. Control characters and invalid UTF-8 need the $'...' form. */
void quote_shell(Text *out, const char *string);

#endif
