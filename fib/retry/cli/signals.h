/* Signals are blocked and read from a descriptor, so that none can slip in just before a wait. */
#ifndef FIB_RETRY_CLI_SIGNALS_H
#define FIB_RETRY_CLI_SIGNALS_H

#include "common/error.h"

#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <sys/types.h>

/* A shell reports death by signal N as this plus N. */
enum { SIGNAL_STATUS = 128 };

typedef struct {
    sigset_t inherited_mask, inherited_ignored;
    int descriptor; /* readable after a signal, or a change in a child */
    int stop;       /* the last signal that ended the retrying, or 0 */
    int stops;      /* how many such there have been */
} Signals;

/* Notes what the process inherited. Call it before anything changes that. */
Signals signals_inherited(void);

/* Starts to collect signals. One that was inherited ignored, as under nohup, stays ignored. */
bool signals_watch(Signals *signals, Error *error);

/* Between fork and exec: puts back what was inherited. */
void signals_restore(const Signals *signals);

/* Takes what has arrived, and passes on what `child` has not had already; 0 is no child. */
void signals_collect(Signals *signals, pid_t child);

/* poll(), until a time of fibretry_now() or FIBRETRY_NEVER. False leaves errno set. */
bool signals_poll(struct pollfd *events, size_t count, int64_t due_ns);

/* Dies of the signal, since a shell leaves its script only then. Returns if that cannot be. */
void signals_die_of(int number);

#endif
