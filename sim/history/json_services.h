/* The two services whose JSON does not say by its names what it holds. */
#ifndef SIM_HISTORY_JSON_SERVICES_H
#define SIM_HISTORY_JSON_SERVICES_H

#include "sim/history/json_table.h"

/* A series of a query's result: {"metric": {...}, "values": [[1700000000, "1"], ...]}. */
bool prometheus_is_series(const json_t *record);

/* Fails if the document is a query's answer that has no series: a scalar, or a string. */
bool prometheus_check_answer(const json_t *root, Error *error);

/* Adds the rows target,timestamp,up. Fails on any metric but `up` and `probe_success`. */
bool prometheus_add_series(JsonTable *table, json_t *series, const char *target, Error *error);

#define UPTIMEROBOT_LOGS "monitors.logs"

/* The answer to getMonitors with logs=1. */
bool uptimerobot_has_logs(const json_t *root);

/* Spells out a log entry's type, and the unit of its duration. Other records stay as they are. */
bool uptimerobot_spell_out(json_t *entry, Error *error);

#endif
