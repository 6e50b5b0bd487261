/* Threads that share loops for the length of one call. NULL stands for the caller alone. */
#ifndef FIB_NUMBERS_TEAM_H
#define FIB_NUMBERS_TEAM_H

#include <stddef.h>

enum {
    /* A loop over a shorter number ends before another thread could help with it. */
    FIB_TEAM_FROM_WORDS = 1000,
    /* The address space of each thread but the caller's. Little of it is ever touched. */
    FIB_THREAD_STACK_BYTES = 2 << 20,
    FIB_THREAD_BYTES = 2 * FIB_THREAD_STACK_BYTES,
};

typedef struct FibTeam FibTeam;

/* The processors that this process may run on. */
unsigned fib_processors(void);

/* `threads` includes the caller, who also does the share of any thread that cannot start. */
FibTeam *fib_team_start(unsigned threads);
void fib_team_stop(FibTeam *team);

/* The team, or NULL if a number of this many words is too short to be worth sharing. */
FibTeam *fib_team_for(FibTeam *team, size_t words);

/* Into how many ranges fib_team_run() cuts a loop. */
size_t fib_team_slices(const FibTeam *team);

/* Does the items from `first` up to, but not including, `end`. */
typedef void FibJob(void *context, size_t first, size_t end);

/* Does items 0 to count - 1 once each, in any order, and returns when all are done. */
void fib_team_run(FibTeam *team, FibJob *job, void *context, size_t count);

#endif
