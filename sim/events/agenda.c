/*
 * Times are read as base-64 numbers. A client waits at the level of the highest digit in which its
 * time differs from now, in the bucket of that digit. Opening a bucket spreads it over lower
 * levels.
 */
#include "sim/events/agenda.h"

#include <stdlib.h>

enum { DIGIT_BITS = 6, CHUNK_CLIENTS = 31 };

/* Buckets share chunks, so memory follows the number of clients wherever they crowd. */
struct Chunk {
    Chunk *next;
    size_t count;
    Client clients[CHUNK_CLIENTS];
};

static Chunk *new_chunk(Agenda *agenda)
{
    Chunk *chunk = agenda->spare;
    if (chunk)
        agenda->spare = chunk->next;
    else
        chunk = malloc(sizeof *chunk);
    agenda->failed |= !chunk;
    return chunk;
}

/* Returns the chunk that came after it. */
static Chunk *recycle(Agenda *agenda, Chunk *chunk)
{
    Chunk *next = chunk->next;
    chunk->next = agenda->spare;
    agenda->spare = chunk;
    return next;
}

void agenda_add(Agenda *agenda, const Client *client)
{
    const uint64_t due = client->due_ns;
    const size_t level = (size_t)(63 - __builtin_clzll((due ^ agenda->now_ns) | 1)) / DIGIT_BITS;
    const size_t digit = due >> (level * DIGIT_BITS) & (AGENDA_DIGITS - 1);
    const size_t bucket = level * AGENDA_DIGITS + digit;
    Chunk *chunk = agenda->buckets[bucket];
    const uint64_t earliest = chunk ? agenda->earliest_in[bucket] : UINT64_MAX;
    if (!chunk || chunk->count == CHUNK_CLIENTS) {
        Chunk *fresh = new_chunk(agenda);
        if (!fresh)
            return;
        fresh->next = chunk;
        fresh->count = 0;
        agenda->buckets[bucket] = chunk = fresh;
        agenda->digits_in_use[level] |= UINT64_C(1) << digit;
        agenda->levels_in_use |= UINT64_C(1) << level;
    }
    agenda->earliest_in[bucket] = due < earliest ? due : earliest;
    chunk->clients[chunk->count++] = *client;
}

static void close_first_bucket(Agenda *agenda, size_t bucket)
{
    uint64_t *digits = &agenda->digits_in_use[bucket / AGENDA_DIGITS];
    agenda->buckets[bucket] = NULL;
    *digits &= *digits - 1;
    agenda->levels_in_use &= agenda->levels_in_use - (*digits == 0);
}

Client agenda_take(Agenda *agenda)
{
    const size_t bucket = agenda_first_bucket(agenda);
    const uint64_t now = agenda->now_ns = agenda->earliest_in[bucket];
    Chunk *chunk = agenda->buckets[bucket];
    if (bucket < AGENDA_DIGITS) { /* all are due at the same nanosecond */
        const Client client = chunk->clients[--chunk->count];
        if (chunk->count == 0 && !(agenda->buckets[bucket] = recycle(agenda, chunk)))
            close_first_bucket(agenda, bucket);
        return client;
    }

    close_first_bucket(agenda, bucket);
    Client earliest = {.due_ns = ~now};
    for (; chunk; chunk = recycle(agenda, chunk)) {
        for (const Client *client = chunk->clients; client < chunk->clients + chunk->count;
             client++) {
            if (client->due_ns == now && earliest.due_ns != now)
                earliest = *client;
            else
                agenda_add(agenda, client);
        }
    }
    return earliest;
}

static void free_chunks(Chunk *chunk)
{
    while (chunk) {
        Chunk *next = chunk->next;
        free(chunk);
        chunk = next;
    }
}

void agenda_free(Agenda *agenda)
{
    for (size_t bucket = 0; bucket < AGENDA_LEVELS * AGENDA_DIGITS; bucket++)
        free_chunks(agenda->buckets[bucket]);
    free_chunks(agenda->spare);
    *agenda = (Agenda){0};
}
