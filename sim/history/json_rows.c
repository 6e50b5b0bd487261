/*
 * Parses the values (json_text.c), finds the records in the first of them (json_records.c), and
 * lays each record out as a row (json_table.c). JSON Lines, or pages saved one after another, are
 * read as an array of those values, but only the first few are in memory at once.
 */
#include "sim/history/json_rows.h"

#include "sim/history/json_records.h"
#include "sim/history/json_services.h"
#include "sim/history/json_text.h"

#include <stdio.h>
#include <string.h>

enum { VALUES_SURVEYED = 200 };

typedef struct {
    JsonTable *table;
    JsonPath path;
    size_t line;     /* of the value, where each line is a record; else 0 */
    json_t *targets; /* the names given so far */
    char target[128];
    Error *error;
} Gatherer;

/* Names the target that an object describes. One with the name of an earlier one gets a number. */
static bool name_target(Gatherer *gatherer, const json_t *object)
{
    static const char *const keys[] = {"instance", "name", "friendly_name", "target", "url", "job"};
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(keys) && !name; i++)
        name = json_string_value(json_object_get(object, keys[i]));
    char *target = gatherer->target;
    const int length = snprintf(target, sizeof gatherer->target, "%.100s", name ? name : "target");
    if (json_object_get(gatherer->targets, target))
        snprintf(target + length, sizeof gatherer->target - (size_t)length, " #%zu",
                 json_object_size(gatherer->targets) + 1);
    return json_object_set_new_nocheck(gatherer->targets, target, json_null()) == 0 ||
           fail_memory(gatherer->error);
}

static bool add_record(Gatherer *gatherer, json_t *record)
{
    JsonTable *table = gatherer->table;
    const JsonPath *path = &gatherer->path;
    Error *error = gatherer->error;
    if (prometheus_is_series(record)) {
        table->is_by_line = false;
        return name_target(gatherer, json_object_get(record, "metric")) &&
               prometheus_add_series(table, record, gatherer->target, error);
    }
    if (!json_table_add_row(table, table->is_by_line ? gatherer->line : table->row_count + 1,
                            error))
        return false;
    if (strcmp(path->text, UPTIMEROBOT_LOGS) == 0 && !uptimerobot_spell_out(record, error))
        return false;
    if (json_is_null(record))
        return true;
    if (!json_is_object(record) && !json_is_array(record))
        return json_table_add_value(table, path->count > 0 ? path->keys[path->count - 1] : "value",
                                    record, error);
    if (!json_table_add_fields(table, record, error))
        return false;
    /* The probes of several monitors must not run together. */
    return !*gatherer->target || json_object_get(record, "target") ||
           json_table_add_cell(table, "target", span_of(gatherer->target), error);
}

/* Follows the path on from `depth`, into every item of an array on the way. */
static bool gather(Gatherer *gatherer, json_t *value, size_t depth) // NOLINT(misc-no-recursion)
{
    const JsonPath *path = &gatherer->path;
    const bool is_there = depth == path->count;
    if (!is_there && !json_is_array(value))
        return !value || gather(gatherer, json_object_get(value, path->keys[depth]), depth + 1);
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(value); i++) {
        json_t *item = json_array_get(value, i);
        ok = is_there ? add_record(gatherer, item)
                      : name_target(gatherer, item) && gather(gatherer, item, depth);
    }
    if (!json_is_object(value))
        return ok;
    if (!path->is_keyed)
        return add_record(gatherer, value);
    const char *key = NULL;
    json_t *record = NULL;
    json_object_foreach (value, key, record)
        ok = ok && add_record(gatherer, record);
    return ok;
}

/* One of several values. An array is a page of records if it holds objects, and else one row. */
static bool gather_one_of_many(Gatherer *gatherer, json_t *value)
{
    if (gatherer->path.count > 0) {
        const bool is_named = json_object_get(value, "name") || json_object_get(value, "target");
        return (!is_named || name_target(gatherer, value)) && gather(gatherer, value, 0);
    }
    return json_is_object(json_array_get(value, 0)) ? gather(gatherer, value, 0)
                                                    : add_record(gatherer, value);
}

static json_t *cell_of(const json_t *column, size_t row)
{
    char key[24];
    snprintf(key, sizeof key, "%zu", row);
    return json_is_array(column) ? json_array_get(column, row) : json_object_get(column, key);
}

static size_t length_of(const json_t *column)
{
    return json_array_size(column) + json_object_size(column);
}

/* A data frame: {"start": [...], "end": [...]}, or pandas' {"start": {"0": ..., "1": ...}, ...}. */
static bool is_by_column(json_t *root)
{
    const size_t length = length_of(json_object_iter_value(json_object_iter(root)));
    const char *name = NULL;
    json_t *column = NULL;
    bool has_role = false;
    json_object_foreach (root, name, column) {
        if (length == 0 || length_of(column) != length || !cell_of(column, length - 1) ||
            length_of(cell_of(column, 0)) > 0)
            return false;
        const Meaning meaning = name_meaning(span_of(name));
        has_role |=
            meaning.rank[ROLE_START] + meaning.rank[ROLE_END] + meaning.rank[ROLE_DURATION] > 0;
    }
    return has_role;
}

static bool gather_columns(JsonTable *table, json_t *root, Error *error)
{
    const size_t length = length_of(json_object_iter_value(json_object_iter(root)));
    bool ok = true;
    for (size_t row = 0; ok && row < length; row++) {
        ok = json_table_add_row(table, row + 1, error);
        const char *name = NULL;
        json_t *column = NULL;
        json_object_foreach (root, name, column)
            ok = ok && json_table_add_value(table, name, cell_of(column, row), error);
    }
    return ok;
}

static bool gather_all(Gatherer *gatherer, JsonText *json, json_t *first, const char *records)
{
    Error *error = gatherer->error;
    size_t lines[VALUES_SURVEYED];
    size_t count = 0;
    do {
        lines[count++] = json->line;
        json_t *value = json_text_next(json, error);
        if (!value || json_array_append_new(first, value) != 0)
            return value && fail_memory(error);
    } while (count < VALUES_SURVEYED && !json_text_is_over(json));
    json_t *root = count == 1 ? json_array_get(first, 0) : first;
    if (!records && is_by_column(root))
        return gather_columns(gatherer->table, root, error);
    if (!prometheus_check_answer(root, error) ||
        !json_find_records(&gatherer->path, root, records, error))
        return false;
    if (count == 1)
        return gather(gatherer, root, 0);
    gatherer->table->is_by_line = gatherer->path.count == 0 && lines[0] < lines[1] &&
                                  json_is_object(json_array_get(first, 0));
    bool ok = true;
    for (size_t i = 0; ok && (i < count || !json_text_is_over(json)); i++) {
        gatherer->line = i < count ? lines[i] : json->line;
        json_t *value =
            i < count ? json_incref(json_array_get(first, i)) : json_text_next(json, error);
        ok = value && gather_one_of_many(gatherer, value);
        json_decref(value);
    }
    return ok;
}

bool json_preview(Preview *preview, JsonTable *table, const Document *document, const char *records,
                  Error *error)
{
    JsonText json;
    json_t *first = json_array();
    Gatherer gatherer = {.table = table, .targets = json_object(), .error = error};
    const bool ok = json_text_open(&json, document, error) &&
                    ((first && gatherer.targets) || fail_memory(error)) &&
                    gather_all(&gatherer, &json, first, records);
    if (gatherer.path.count > 0)
        g_string_append_printf(table->origin, " under '%s'", gatherer.path.text);
    g_string_free(json.text, true);
    json_decref(first);
    json_decref(gatherer.targets);
    return ok && json_table_preview(table, preview, error);
}
