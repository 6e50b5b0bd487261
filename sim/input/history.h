/* Reads an outage history from a CSV file. */
#ifndef SIM_INPUT_HISTORY_H
#define SIM_INPUT_HISTORY_H

#include "common/error.h"

#include <stddef.h>

typedef struct {
    double *durations; /* in seconds, ascending and above zero */
    size_t count;
    size_t rows;       /* of data, the skipped ones included */
    double resolution; /* 60 if all are whole minutes, else 1 if all are whole seconds, else 0 */
} History;

bool history_read(History *history, const char *path, Error *error);
void history_free(History *history);

#endif
