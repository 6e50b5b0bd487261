#include "sim/fleet/timeline.h"

#include <math.h>

void timeline_begin(Timeline *timeline, double recovery, double horizon)
{
    const double seconds = ceil(recovery) + fmax(floor(horizon), 1);
    timeline->recovery = recovery;
    timeline->start = recovery - ceil(recovery);
    timeline->width = ceil(seconds / TIMELINE_SLOTS);
    timeline->count = (size_t)(seconds / timeline->width);
    for (size_t i = 0; i < TIMELINE_SLOTS; i++)
        timeline->slots[i] = (Slot){.all_waiting = NAN};
}

void timeline_record(Timeline *timeline, double second, const Slot *counts)
{
    const size_t index = (size_t)(second / timeline->width);
    if (index >= timeline->count)
        return;
    Slot *slot = &timeline->slots[index];
    slot->calls = fmax(slot->calls, counts->calls);
    slot->useful += counts->useful / timeline->width;
    slot->wasted += counts->wasted / timeline->width;
    slot->first_waiting = counts->first_waiting;
    slot->all_waiting = counts->all_waiting;
}

void timeline_finish(Timeline *timeline)
{
    for (Slot *slot = timeline->slots + 1; slot < timeline->slots + timeline->count; slot++) {
        if (isnan(slot->all_waiting)) {
            slot->first_waiting = slot[-1].first_waiting;
            slot->all_waiting = slot[-1].all_waiting;
        }
    }
}
