/*
 * The system's time zone database: the folder TZDIR, or /usr/share/zoneinfo. All of it is read on
 * first use and kept, so a name is looked up in memory and never becomes a path. Without the
 * database, nothing is found. Offsets are seconds east of UTC, and days count from 1970-01-01.
 * Answers are remembered, so only one thread may ask at a time.
 */
#ifndef SIM_HISTORY_ZONES_H
#define SIM_HISTORY_ZONES_H

#include "sim/history/tzif.h"

typedef struct Zone Zone;

/* "Europe/Dublin", in any letter case. NULL if there is no such zone. */
const Zone *zone_find(Span name);

/*
 * The offset when the zone's clocks show `wall` seconds from 1970. They show an hour twice when
 * they go back, and `is_second` picks one. A time that they skip takes the offset before.
 */
int64_t zone_offset(const Zone *zone, int64_t wall, bool is_second);

/* False unless the zones that use the abbreviation around that day agree on its offset. */
bool zones_offset_of(Abbreviation abbreviation, int64_t day, int64_t *offset);

/* The offset of `to` less that of `from`. False unless the zones that use both agree on it. */
bool zones_shift(Abbreviation from, Abbreviation to, int64_t day, int64_t *shift);

#endif
