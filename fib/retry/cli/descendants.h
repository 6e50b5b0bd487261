/* Ends everything that a command started, though it shares our process group and may have forked
 * away. */
#ifndef FIB_RETRY_CLI_DESCENDANTS_H
#define FIB_RETRY_CLI_DESCENDANTS_H

#include "common/error.h"

#include <sys/types.h>

enum { MOST_INHERITED = 64 };

typedef struct {
    pid_t inherited[MOST_INHERITED]; /* children from before our exec, such as the tee of >(tee log)
                                      */
    size_t count;
} Descendants;

/* From now on, the command's orphans become our children. Call it before the first attempt. */
bool descendants_adopt(Descendants *descendants, Error *error);

/* Signals each that is alive, and returns how many could be. Signal 0 only counts. */
size_t descendants_signal(const Descendants *descendants, int number);

#endif
