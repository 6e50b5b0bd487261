/* One run of the outage model, second by second. A long run has several seconds to a slot. */
#ifndef SIM_FLEET_TIMELINE_H
#define SIM_FLEET_TIMELINE_H

#include <stddef.h>

enum { TIMELINE_SLOTS = 1500 };

typedef struct {
    double calls;                      /* in the busiest second */
    double useful, wasted;             /* calls finished, a second */
    double first_waiting, all_waiting; /* clients, at the end */
} Slot;

typedef struct {
    double recovery;     /* T, in seconds */
    double start, width; /* of the slots, which are aligned with T; so `start` is 0 or just below */
    Slot slots[TIMELINE_SLOTS];
    size_t count;
} Timeline;

/* Seconds are numbered from the one that holds time 0. */
void timeline_begin(Timeline *timeline, double recovery, double horizon);
void timeline_record(Timeline *timeline, double second, const Slot *counts);

/* Fills the slots in which nothing happened. */
void timeline_finish(Timeline *timeline);

#endif
