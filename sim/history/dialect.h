/* Finds how a text file parts its fields. */
#ifndef SIM_HISTORY_DIALECT_H
#define SIM_HISTORY_DIALECT_H

#include "sim/history/rows.h"

/* On success the preview has a row at least. Free it whatever the result. */
bool dialect_preview(Preview *preview, const Document *document, Error *error);

#endif
