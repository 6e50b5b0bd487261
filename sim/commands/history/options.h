/* The command line's side of reading a history: the options that go in, the notes that come out. */
#ifndef SIM_COMMANDS_HISTORY_OPTIONS_H
#define SIM_COMMANDS_HISTORY_OPTIONS_H

#include "common/cli/options.h"
#include "sim/history/history.h"

void history_options_add(CommandLine *line, HistoryOptions *options);

/* Refuses options that contradict each other. */
bool history_options_check(const HistoryOptions *options, Error *error);

/* Says on stderr how the file was read, and what was left out. */
void history_note(const char *path, const History *history);

/* The probes that were up, the rows that were skipped, and huge outages: a clause for each. */
GStrv remarks_make(const History *history);

#endif
