#ifndef COMMON_REPORT_GNUPLOT_H
#define COMMON_REPORT_GNUPLOT_H

#include "common/report/folder.h"

/* Runs gnuplot on a script in the folder's draft. On failure, quotes the last thing it said. */
bool gnuplot_run(const Folder *folder, const char *script, Error *error);

#endif
