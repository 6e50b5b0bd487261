/* Reads an outage history as people and their tools save it. docs/histories.md has the forms. */
#ifndef SIM_HISTORY_READER_H
#define SIM_HISTORY_READER_H

#include "sim/history/history.h"

#include <stdio.h>

/* "-" is standard input. After a failure there is nothing to free. */
bool history_read(History *history, const char *path, const HistoryOptions *options, Error *error);

/* The same for an open file, which it closes. */
bool history_read_file(History *history, FILE *file, const HistoryOptions *options, Error *error);

/* What a message calls the file at this path. */
const char *history_name(const char *path);

void history_free(History *history);

#endif
