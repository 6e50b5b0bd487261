/* Finds a document's delimiter, and keeps its first rows for a closer look. */
#ifndef SIM_HISTORY_DIALECT_H
#define SIM_HISTORY_DIALECT_H

#include "sim/history/rows.h"

enum { SAMPLE_ROWS = 1000 };

typedef struct {
    char delimiter;
    size_t count, bytes;
    Row rows[SAMPLE_ROWS]; /* without Excel's sep= line */
    void *storage[SAMPLE_ROWS];
} Sample;

/* On success the sample has a row at least. Free it whatever the result. */
bool dialect_sample(Sample *sample, const Document *document, Error *error);
void sample_free(Sample *sample);

#endif
