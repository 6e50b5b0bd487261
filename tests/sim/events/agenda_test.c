#include "sim/events/agenda.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>

Test(agenda, takes_events_in_the_order_that_a_plain_search_does)
{
    enum { EVENTS = 300 };
    Random random = random_stream(1, STREAM_JITTER, 0);
    Agenda agenda = {0};
    uint64_t due[EVENTS] = {0};
    for (uint32_t i = 0; i < EVENTS; i++)
        agenda_add(&agenda, &(Event){.payload = {i}});
    bool ok = true;
    for (int step = 0; step < 50000 && ok; step++) {
        uint64_t earliest = UINT64_MAX;
        for (size_t i = 0; i < EVENTS; i++)
            earliest = due[i] < earliest ? due[i] : earliest;
        ok = agenda_next_ns(&agenda) == earliest;
        Event event = agenda_take(&agenda);
        ok = ok && event.due_ns == earliest && due[event.payload[0]] == earliest;

        /* Every scale, and ties. */
        const uint64_t bits = random_bits(&random) >> 8;
        event.due_ns += step % 3 ? bits >> random_bits(&random) % 64 : 4096 - earliest % 4096;
        due[event.payload[0]] = event.due_ns;
        agenda_add(&agenda, &event);
    }
    cr_assert(ok);
    for (size_t i = 0; i < EVENTS; i++)
        agenda_take(&agenda);
    cr_assert_eq(agenda_next_ns(&agenda), UINT64_MAX);
    agenda_free(&agenda);
}
