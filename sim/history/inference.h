/* Picks among the ways in which a file can be read, or refuses if nothing decides. */
#ifndef SIM_HISTORY_INFERENCE_H
#define SIM_HISTORY_INFERENCE_H

#include "sim/history/reading.h"

/* Appends to `method` how the durations were obtained. Free both whatever the result. */
bool infer_reading(Reading *reading, GString *method, const Input *input, Error *error);

#endif
