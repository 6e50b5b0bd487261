/* One line of progress on stderr, when that is a terminal. Call these from one thread. */
#ifndef COMMON_REPORT_PROGRESS_H
#define COMMON_REPORT_PROGRESS_H

/* `done` runs from 0 to 1. Cheap to call often: it redraws ten times a second at most. */
void progress_show(const char *task, double done);

#endif
