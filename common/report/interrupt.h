/* Ends the program tidily on SIGINT, SIGTERM or SIGHUP, with that signal's usual status. */
#ifndef COMMON_REPORT_INTERRUPT_H
#define COMMON_REPORT_INTERRUPT_H

#include <signal.h>
#include <sys/types.h>

/* `tidy_up` runs in the signal handler. A signal that is ignored, as under nohup, stays so. */
void interrupt_catch(void (*tidy_up)(void));

/* Does now what such a signal would, short of ending the program. */
void interrupt_tidy_up(void);

/* A child to kill before tidying up, or 0. */
void interrupt_set_child(pid_t child);

/* Holds the signals back while what `tidy_up` reads is changing. */
sigset_t interrupt_hold(void);
void interrupt_release(const sigset_t *before);

#endif
