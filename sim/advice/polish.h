/* Improves a list of delays by small moves, for as long as any helps. */
#ifndef SIM_ADVICE_POLISH_H
#define SIM_ADVICE_POLISH_H

#include "sim/advice/objective.h"

/* In seconds. A delay below this saves nothing that counts. */
double polish_shortest_delay(const Objective *objective);

/* The list's delays are in `storage`, which has room for `capacity`. It keeps to the limits. */
void polish_list(fibretry_policy *list, int64_t *storage, size_t capacity,
                 const Objective *objective);

#endif
