/*
 * A pattern search (Hooke and Jeeves, 1961). A move lengthens or shortens one delay, and either
 * shifts all later retries or holds them in place; another adds a retry, or drops one. Steps shrink
 * once no move helps. Blips matter only to the first retries, so only those are moved.
 */
#include "sim/advice/polish.h"

#include <math.h>
#include <string.h>

enum { MOST_MOVED = 24, MOST_SWEEPS = 60 };

static const double FIRST_STEP = 1; /* as a logarithm */
static const double LAST_STEP = 0.004;
static const double SHORTEST_SHARE = 1e-3; /* of the price of a retry, or of a second */

typedef struct {
    fibretry_policy *list;
    int64_t *delays_ns;
    const Objective *objective;
    double value;
} Polish;

double polish_shortest_delay(const Objective *objective)
{
    return SHORTEST_SHARE * fmin(objective->goal.price, 1);
}

/* Takes the list as it now is, if that is better by at least this share. */
static bool keep(Polish *polish, double least_gain)
{
    polish->list->base_ns = polish->delays_ns[0];
    const double value = objective_score(polish->objective, polish->list).objective;
    const bool is_better = value < polish->value * (1 - least_gain);
    polish->value = is_better ? value : polish->value;
    return is_better;
}

/* Changes delay k by a factor, to three digits, and takes the change out of delay `other`. */
static bool try_move(Polish *polish, size_t k, double step, size_t other)
{
    int64_t *delays_ns = polish->delays_ns;
    const double shortest_ns = ceil(polish_shortest_delay(polish->objective) * NS_PER_SECOND);
    const double wanted_ns = fmin(fmax((double)delays_ns[k] * exp(step), shortest_ns), LONGEST_NS);
    const double unit_ns = pow(10, fmax(floor(log10(wanted_ns)) - 2, 0));
    const int64_t change_ns = llround(unit_ns * round(wanted_ns / unit_ns)) - delays_ns[k];
    if (change_ns == 0 || (other != k && change_ns >= delays_ns[other]))
        return false;
    delays_ns[k] += change_ns;
    delays_ns[other] -= other != k ? change_ns : 0;
    if (keep(polish, TIE))
        return true;
    delays_ns[k] -= change_ns;
    delays_ns[other] += other != k ? change_ns : 0;
    return false;
}

/* Inserts a retry with this delay before delay k. */
static void split(Polish *polish, size_t k, int64_t delay_ns)
{
    fibretry_policy *list = polish->list;
    memmove(&polish->delays_ns[k + 1], &polish->delays_ns[k],
            (list->delay_count++ - k) * sizeof(int64_t));
    polish->delays_ns[k] = delay_ns;
    list->retries += list->retries != FIBRETRY_UNLIMITED;
}

static void drop(Polish *polish, size_t k)
{
    fibretry_policy *list = polish->list;
    memmove(&polish->delays_ns[k], &polish->delays_ns[k + 1],
            (--list->delay_count - k) * sizeof(int64_t));
    list->retries -= list->retries != FIBRETRY_UNLIMITED;
}

/* Tries one more retry before delay k, or else none there. Later retries keep their times. */
static bool try_another_count(Polish *polish, size_t k, bool has_room)
{
    const int64_t attempt_ns =
        llround(polish->objective->survival->calls.attempt_time * NS_PER_SECOND);
    int64_t *delays_ns = polish->delays_ns;
    const int64_t own_ns = delays_ns[k];
    if (has_room) {
        const int64_t early_ns = llround(fmax(
            (double)own_ns / 16, ceil(polish_shortest_delay(polish->objective) * NS_PER_SECOND)));
        split(polish, k, early_ns);
        delays_ns[k + 1] = own_ns - early_ns > attempt_ns ? own_ns - early_ns - attempt_ns : own_ns;
        if (keep(polish, TIE))
            return true;
        drop(polish, k);
        delays_ns[k] = own_ns;
    }
    const size_t count = polish->list->delay_count;
    if (count == 1 || (k + 1 < count && (double)own_ns + (double)delays_ns[k + 1] > LONGEST_NS / 2))
        return false;
    const int64_t passed_on_ns = k + 1 < count ? own_ns + attempt_ns : 0;
    drop(polish, k);
    delays_ns[k] += passed_on_ns;
    if (keep(polish, TIE / 2))
        return true;
    delays_ns[k] -= passed_on_ns;
    split(polish, k, own_ns);
    return false;
}

void polish_list(fibretry_policy *list, int64_t *storage, size_t capacity,
                 const Objective *objective)
{
    Polish polish = {list, NULL, objective, objective_score(objective, list).objective};
    polish.delays_ns = storage;
    double step = FIRST_STEP;
    for (int sweep = 0; sweep < MOST_SWEEPS && step > LAST_STEP; sweep++) {
        bool has_moved = false;
        for (size_t k = 0; k < list->delay_count && k < MOST_MOVED; k++) {
            const size_t last = list->delay_count - 1;
            const size_t others[] = {k, k < last ? k + 1 : k, last};
            for (size_t i = 0; i < (k < last ? COUNT_OF(others) : 1); i++)
                while (try_move(&polish, k, step, others[i]) ||
                       try_move(&polish, k, -step, others[i]))
                    has_moved = true;
            has_moved |= try_another_count(&polish, k, list->delay_count < capacity);
        }
        step /= has_moved ? 1 : 3;
    }
    list->base_ns = storage[0];
}
