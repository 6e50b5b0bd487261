/* Reads a history from bytes, which need no terminator. */
#ifndef TESTS_SUPPORT_HISTORY_H
#define TESTS_SUPPORT_HISTORY_H

#include "sim/history/history.h"

static inline bool history_parse(History *history, const char *bytes, size_t length,
                                 const HistoryOptions *options, Error *error)
{
    g_autofree char *copy = g_memdup2(bytes, length);
    return history_read_file(history, fmemopen(copy, length, "r"), options, error);
}

#endif
