/* The worst that can happen when layers of a system each retry the one inside. */
#ifndef SIM_CLIENT_LAYERS_H
#define SIM_CLIENT_LAYERS_H

#include "sim/model/policy.h"

/* One call into a layer, while the service fails. Times are in seconds; no bound is infinity. */
typedef struct {
    double attempt_time; /* one of its attempts, at the longest */
    double attempts;     /* the most that it makes itself */
    double calls;        /* the most that reach the service */
    double longest, shortest;
} Layer;

/* The outermost comes first. Each attempt of the innermost takes `attempt_time`. */
void layers_work_out(Layer *layers, const Policy *policies, size_t count, double attempt_time);

#endif
