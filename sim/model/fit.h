/* Maximum-likelihood fits to recorded durations. */
#ifndef SIM_MODEL_FIT_H
#define SIM_MODEL_FIT_H

#include "sim/model/recovery.h"

enum { FIT_FAMILIES = 4 }; /* lognormal, Weibull, gamma and exponential */

typedef struct {
    double aic; /* Akaike's criterion; lower is better */
    Recovery recovery;
    double log_likelihood; /* of durations in seconds */
} Fit;

/*
 * Fits one or more ascending durations above zero, and ranks the fits by AIC, the best first.
 * Returns how many there are: a family is left out if its best parameters are beyond what a spec
 * allows, as all but the exponential's are when the durations are equal.
 */
size_t fit_all(const double *sorted, size_t count, Fit fits[FIT_FAMILIES]);

/* One of those families. False if it is left out. */
bool fit_one(const Distribution *family, const double *sorted, size_t count, Fit *fit);

/* "lognormal", "weibull"... */
const char *fit_family(const Fit *fit);

#endif
