/* What a monitor writes about a target: up, failed, true, 0, 503. */
#ifndef SIM_HISTORY_CELLS_STATES_H
#define SIM_HISTORY_CELLS_STATES_H

#include "sim/history/cells/cursor.h"

typedef enum { STATE_UNKNOWN, STATE_UP, STATE_DOWN, STATE_PAUSED, STATE_BLANK } State;

/* Words are understood in every notation. 1 and 200 are states only in their own. */
typedef enum { IN_WORDS, IN_FLAGS, IN_HTTP, IN_ERRORS } Notation;

/*
 * As a flag, true is up. In HTTP, a status below 400 is up, and 0 or none at all is down. In a
 * column of errors, none is up and any other is down.
 */
State state_of(const char *cell, Notation notation);

/* In a list of outages, a monitor's word for a row that is none. "Success" may mean a repair. */
bool state_is_no_outage(const char *cell);

#endif
