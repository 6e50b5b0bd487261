#include "sim/history/json_services.h"

bool prometheus_is_series(const json_t *record)
{
    return json_is_object(json_object_get(record, "metric")) &&
           (json_object_get(record, "values") || json_object_get(record, "value") ||
            json_object_get(record, "histograms"));
}

static Span string_of(const json_t *value)
{
    return span_of(json_is_string(value) ? json_string_value(value) : "");
}

static bool fail_instant(Error *error)
{
    return fail_input(error, "the Prometheus result is of one instant; save the answer of "
                             "/api/v1/query_range");
}

bool prometheus_check_answer(const json_t *root, Error *error)
{
    const json_t *type = json_object_get(json_object_get(root, "data"), "resultType");
    return !span_in(string_of(type), "scalar string") || fail_instant(error);
}

bool prometheus_add_series(JsonTable *table, json_t *series, const char *target, Error *error)
{
    const Span metric = string_of(json_object_get(json_object_get(series, "metric"), "__name__"));
    if (metric.length == 0)
        return fail_input(error, "a Prometheus series has no metric name, so 0 may not mean down; "
                                 "query up or probe_success, with no function around it");
    if (!span_in(metric, "up probe_success"))
        return fail_input(error,
                          "the Prometheus metric '%.*s' does not say when a target was down; "
                          "query up or probe_success",
                          SPAN_ARGS(metric));
    const json_t *samples = json_object_get(series, "values");
    if (!json_is_array(samples))
        return fail_instant(error);
    for (size_t i = 0; i < json_array_size(samples); i++) {
        json_t *time = json_array_get(json_array_get(samples, i), 0);
        const Span state = string_of(json_array_get(json_array_get(samples, i), 1));
        if (!json_is_number(time) || state.length != 1 || !span_in(state, "0 1"))
            return fail_input(error,
                              "sample %zu of '%.80s' is not a time with \"0\" or \"1\"; query "
                              "%.*s, with no arithmetic on it",
                              i + 1, target, SPAN_ARGS(metric));
        if (!json_table_add_row(table, table->row_count + 1, error) ||
            !json_table_add_cell(table, "target", span_of(target), error) ||
            !json_table_add_value(table, "timestamp", time, error) ||
            !json_table_add_cell(table, "up", state, error))
            return false;
    }
    return true;
}

bool uptimerobot_has_logs(const json_t *root)
{
    const json_t *monitor = json_array_get(json_object_get(root, "monitors"), 0);
    return json_object_get(root, "stat") && json_is_array(json_object_get(monitor, "logs"));
}

bool uptimerobot_spell_out(json_t *entry, Error *error)
{
    static const struct {
        json_int_t type;
        const char *word;
    } types[] = {{1, "Down"}, {2, "Up"}, {98, "Started"}, {99, "Paused"}};
    json_t *duration = json_object_get(entry, "duration");
    if (!duration || !json_object_get(entry, "datetime"))
        return true;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (json_integer_value(json_object_get(entry, "type")) == types[i].type)
            return (json_object_set_new(entry, "type", json_string(types[i].word)) == 0 &&
                    json_object_set(entry, "duration_s", duration) == 0 &&
                    json_object_del(entry, "duration") == 0) ||
                   fail_memory(error);
    return true;
}
