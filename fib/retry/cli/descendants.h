/* Ends all that a command started, though it shares our process group and may have forked away. */
#ifndef FIB_RETRY_CLI_DESCENDANTS_H
#define FIB_RETRY_CLI_DESCENDANTS_H

#include "common/error.h"

#include <sys/types.h>

/* From now on, the command's orphans become our children. Call it before the first attempt. */
bool descendants_adopt(Error *error);

/* Signals each but `spared`, if they were adopted, and returns how many. Signal 0 only counts. */
size_t descendants_signal(int number, pid_t spared);

#endif
