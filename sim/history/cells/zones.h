/* Time zones by name and by abbreviation. Answers are remembered, so use one thread at a time. */
#ifndef SIM_HISTORY_CELLS_ZONES_H
#define SIM_HISTORY_CELLS_ZONES_H

#include "sim/history/cells/cursor.h"

/* {0} for a time that names none. Offsets are seconds east of UTC. */
typedef struct {
    GTimeZone *rules;     /* if it was named, as Europe/Paris or ET */
    int64_t offset;       /* otherwise */
    char abbreviation[6]; /* in lower case, if one was all that was written */
    bool is_known;        /* false for an abbreviation whose offset is not */
} Zone;

/* "Europe/Dublin", in any letter case. False if the system's database has no such zone. */
bool zone_of_name(const char *name, size_t length, Zone *zone);

/* "cest" or "et". An unknown one is stored all the same, since it cancels out against itself. */
Zone zone_of_abbreviation(const Word *word);

/*
 * The offset when the zone's clocks show `wall` seconds from 1970. They show an hour twice when
 * they go back, and `is_second` picks one. A time that they skip takes the offset before.
 */
int64_t zone_offset(const Zone *zone, int64_t wall, bool is_second);

/* IST is India's, but Ireland's beside GMT and Israel's beside IDT. */
Zone zone_beside(const Zone *zone, const Zone *other);

#endif
