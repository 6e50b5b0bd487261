/* Signals are blocked and read from a descriptor, so that none can slip in just before a wait. */
#ifndef FIB_RETRY_CLI_SIGNALS_H
#define FIB_RETRY_CLI_SIGNALS_H

#include "common/error.h"

#include <signal.h>

/* A shell reports death by signal N as this plus N. */
enum { SIGNAL_STATUS = 128 };

typedef struct {
    sigset_t inherited_mask, inherited_ignored;
    int descriptor; /* readable after a signal, a change in a child, or a read of its input */
    int stop;       /* the last signal that ended the retrying, or 0 */
    pid_t child;    /* the command, until it has ended; then 0 */
    int wait_status;
} Signals;

/* Starts to collect signals. Call it before anything changes what the process inherited: a signal
 * that was ignored, as under nohup, stays ignored. */
bool signals_watch(Signals *signals, Error *error);

/* Between fork and exec: puts back what was inherited. */
void signals_restore(const Signals *signals);

/* Takes what has arrived, passes on what the child has not had already, and notes its end.
 * A new child has missed even a Ctrl-C, if that came just before the fork. */
void signals_collect(Signals *signals, bool is_child_new);

/* Dies of the signal, since a shell leaves its script only then. Process 1 cannot, and gets the
 * status to exit with. */
int signals_die_of(int number);

#endif
