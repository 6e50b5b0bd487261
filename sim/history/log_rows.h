/* A log whose lines start with a time, with only spaces between its fields, as a source of rows. */
#ifndef SIM_HISTORY_LOG_ROWS_H
#define SIM_HISTORY_LOG_ROWS_H

#include "sim/history/rows.h"

/* Whether most of these whole lines are a time and then a state, or what `ping` prints. */
bool log_rows_suit(const Preview *lines);

/* A RowSource's `each`. It leaves out the lines before the first time. */
bool log_rows_each(const RowSource *source, RowReader *reader, void *context, Error *error);

#endif
