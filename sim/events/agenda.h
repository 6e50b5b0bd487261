/*
 * Events in the order in which they are due. It is a radix heap, so an operation costs the same
 * however many events there are, and time must never go back.
 */
#ifndef SIM_EVENTS_AGENDA_H
#define SIM_EVENTS_AGENDA_H

#include <stddef.h>
#include <stdint.h>

/* A simulator lays its own fields over this in a union, so that they need no second cache line. */
typedef struct {
    uint64_t due_ns;
    union {
        uint64_t payload[3];
        const void *object; /* that it concerns, or NULL, if the agenda has an object_size */
    };
} Event;

enum { AGENDA_LEVELS = 11, AGENDA_DIGITS = 64, CACHE_LINE = 64 };

typedef struct Chunk Chunk;

/* Start from {0}. */
typedef struct {
    Chunk *buckets[AGENDA_LEVELS * AGENDA_DIGITS];
    uint64_t earliest_in[AGENDA_LEVELS * AGENDA_DIGITS];
    uint64_t digits_in_use[AGENDA_LEVELS];
    uint64_t levels_in_use;
    uint64_t now_ns;
    Chunk *spare;
    size_t object_size; /* if set, events' objects are fetched into the cache as they come near */
} Agenda;

/* The event is due no earlier than the last one taken. */
void agenda_add(Agenda *agenda, const Event *event);

/* Takes the earliest. There must be one. */
Event agenda_take(Agenda *agenda);

void agenda_free(Agenda *agenda);

static inline void agenda_prefetch(const Agenda *agenda, const void *object)
{
    for (size_t at = 0; at < agenda->object_size && object; at += CACHE_LINE)
        __builtin_prefetch((const char *)object + at);
}

static inline size_t agenda_first_bucket(const Agenda *agenda)
{
    const size_t level = (size_t)__builtin_ctzll(agenda->levels_in_use);
    return level * AGENDA_DIGITS + (size_t)__builtin_ctzll(agenda->digits_in_use[level]);
}

/* UINT64_MAX if it is empty. */
static inline uint64_t agenda_next_ns(const Agenda *agenda)
{
    return agenda->levels_in_use ? agenda->earliest_in[agenda_first_bucket(agenda)] : UINT64_MAX;
}

#endif
