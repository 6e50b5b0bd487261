#include "sim/events/agenda.h"
#include "tests/support/specs.h"

#include <criterion/criterion.h>

Test(agenda, takes_clients_in_the_order_that_a_plain_search_does)
{
    enum { CLIENTS = 300 };
    Random random = random_stream(1, STREAM_JITTER, 0);
    Agenda agenda = {0};
    uint64_t due[CLIENTS] = {0};
    for (uint32_t i = 0; i < CLIENTS; i++)
        agenda_add(&agenda, &(Client){.note = i});
    bool ok = true;
    for (int step = 0; step < 50000 && ok; step++) {
        uint64_t earliest = UINT64_MAX;
        for (size_t i = 0; i < CLIENTS; i++)
            earliest = due[i] < earliest ? due[i] : earliest;
        ok = agenda_next_ns(&agenda) == earliest;
        Client client = agenda_take(&agenda);
        ok = ok && client.due_ns == earliest && due[client.note] == earliest;

        /* Every scale, and ties. */
        const uint64_t bits = random_bits(&random) >> 8;
        client.due_ns += step % 3 ? bits >> random_bits(&random) % 64 : 4096 - earliest % 4096;
        due[client.note] = client.due_ns;
        agenda_add(&agenda, &client);
    }
    cr_assert(ok);
    for (size_t i = 0; i < CLIENTS; i++)
        agenda_take(&agenda);
    cr_assert_eq(agenda_next_ns(&agenda), UINT64_MAX);
    agenda_free(&agenda);
}
