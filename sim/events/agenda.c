/*
 * Times are read as base-64 numbers. An event waits at the level of the highest digit in which its
 * time differs from now, in the bucket of that digit. Opening a bucket spreads it over lower
 * levels. In base 10, at time 1200, an event at 1234 waits in bucket 3 of the tens.
 */
#include "sim/events/agenda.h"

#include <assert.h>
#include <glib.h>
#include <stdbool.h>

enum { DIGIT_BITS = 6, CHUNK_EVENTS = 31 };

/* These span up to 262 microseconds each. An object fetched earlier may leave the cache unused. */
enum { NEAR_BUCKETS = 4 * AGENDA_DIGITS };

/* Buckets share chunks, so memory follows the number of events wherever they crowd. */
struct Chunk {
    Chunk *next;
    size_t count;
    Event events[CHUNK_EVENTS];
};

/* Returns the chunk that came after it. */
static Chunk *recycle(Agenda *agenda, Chunk *chunk)
{
    Chunk *next = chunk->next;
    chunk->next = agenda->spare;
    agenda->spare = chunk;
    return next;
}

static inline void place(Agenda *agenda, const Event *event, uint64_t now_ns)
{
    const uint64_t due = event->due_ns;
    const unsigned level = (unsigned)(63 - __builtin_clzll((due ^ now_ns) | 1)) / DIGIT_BITS;
    const size_t digit = due >> (level * DIGIT_BITS) & (AGENDA_DIGITS - 1);
    const size_t bucket = (size_t)level * AGENDA_DIGITS + digit;
    Chunk *chunk = agenda->buckets[bucket];
    const uint64_t earliest = chunk ? agenda->earliest_in[bucket] : UINT64_MAX;
    if (!chunk || chunk->count == CHUNK_EVENTS) {
        Chunk *fresh = G_LIKELY(agenda->spare) ? agenda->spare : g_new0(Chunk, 1);
        agenda->spare = fresh->next;
        fresh->next = chunk;
        fresh->count = 0;
        agenda->buckets[bucket] = chunk = fresh;
        agenda->digits_in_use[level] |= UINT64_C(1) << digit;
        agenda->levels_in_use |= UINT64_C(1) << level;
    }
    agenda->earliest_in[bucket] = MIN(due, earliest);
    chunk->events[chunk->count++] = *event;
}

void agenda_add(Agenda *agenda, const Event *event)
{
    assert(event->due_ns >= agenda->now_ns);
    place(agenda, event, agenda->now_ns);
}

static void close_first_bucket(Agenda *agenda, size_t bucket)
{
    uint64_t *digits = &agenda->digits_in_use[bucket / AGENDA_DIGITS];
    agenda->buckets[bucket] = NULL;
    *digits &= *digits - 1;
    agenda->levels_in_use &= agenda->levels_in_use - (*digits == 0);
}

Event agenda_take(Agenda *agenda)
{
    assert(agenda->levels_in_use);
    const size_t bucket = agenda_first_bucket(agenda);
    const uint64_t now = agenda->now_ns = agenda->earliest_in[bucket];
    Chunk *chunk = agenda->buckets[bucket];
    if (bucket < AGENDA_DIGITS) { /* all are due at the same nanosecond */
        const Event event = chunk->events[--chunk->count];
        if (chunk->count == 0 && !(agenda->buckets[bucket] = recycle(agenda, chunk)))
            close_first_bucket(agenda, bucket);
        return event;
    }

    close_first_bucket(agenda, bucket);
    Event earliest = {0};
    bool is_taken = false;
    const bool fetches = agenda->object_size > 0 && bucket < NEAR_BUCKETS;
    for (; chunk; chunk = recycle(agenda, chunk)) {
        const Event *end = chunk->events + chunk->count;
        for (const Event *event = chunk->events; fetches && event < end; event++)
            agenda_prefetch(agenda, event->object);
        for (const Event *event = chunk->events; event < end; event++) {
            if (event->due_ns != now || is_taken) {
                place(agenda, event, now);
            } else {
                earliest = *event;
                is_taken = true;
            }
        }
    }
    return earliest;
}

void agenda_free(Agenda *agenda)
{
    for (size_t bucket = 0; bucket < AGENDA_LEVELS * AGENDA_DIGITS; bucket++)
        while (agenda->buckets[bucket])
            agenda->buckets[bucket] = recycle(agenda, agenda->buckets[bucket]);
    for (Chunk *next = NULL; agenda->spare; agenda->spare = next) {
        next = agenda->spare->next;
        g_free(agenda->spare);
    }
}
