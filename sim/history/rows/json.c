/*
 * A nested object's fields become columns with dotted names, and nested arrays are left out:
 *
 *     {"id": 7, "attributes": {"start": "09:05"}, "service": {"created_at": "2019"}, "tags": []}
 *
 * has the columns 'id', 'start' and 'service.created_at'. The last is about the service, and not
 * the outage, so it is a decoy: it is read only if the user names it. Prometheus and UptimeRobot
 * do not say by their names what they hold, so their records are spelled out here.
 */
#include "sim/history/rows/json_steps.h"

#include <math.h>
#include <string.h>

enum { NAME_BYTES = 256 };

#define ONE_INSTANT "the result is of one instant; use /api/v1/query_range"
#define UPTIMEROBOT_LOGS "monitors.logs"

typedef struct {
    RowSource *source;
    const char *asked;   /* the path to the records, or NULL to choose */
    GHashTable *columns; /* from each name to its number plus 1 */
    bool is_nested[MOST_COLUMNS];
    const json_t *values[MOST_COLUMNS]; /* of the row under way */
    size_t width;
    json_t *target;      /* a name for the owner of the records, or NULL */
    GHashTable *targets; /* the names given so far */
    Error *error;
} Builder;

static const char *string_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Nested objects may be keyed by ids, so past half the limit their fields are left out. */
static void put(Builder *builder, const char *name, bool is_nested, const json_t *value)
{
    GPtrArray *names = builder->source->names;
    size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(builder->columns, name));
    if (number == 0 && names->len < (is_nested ? MOST_COLUMNS / 2 : MOST_COLUMNS)) {
        builder->is_nested[names->len] = is_nested;
        g_ptr_array_add(names, g_strdup(name));
        number = names->len;
        g_hash_table_insert(builder->columns, names->pdata[number - 1], GSIZE_TO_POINTER(number));
    }
    if (number > 0)
        builder->values[number - 1] = value;
    else if (!is_nested)
        error_set(builder->error, ERROR_INPUT,
                  "it is over the limit of 4,096 fields; export fewer");
    builder->width = MAX(builder->width, number);
}

/* As a CSV file would have it. Null, objects and arrays are empty. */
static void append_value(GString *cells, const json_t *value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE] = "";
    const char *text = json_is_string(value) ? json_string_value(value) : digits;
    const double real = json_real_value(value);
    if (json_is_boolean(value))
        text = json_is_true(value) ? "true" : "false";
    else if (json_is_integer(value))
        snprintf(digits, sizeof digits, "%lld", json_integer_value(value));
    else if (json_is_real(value))
        g_ascii_formatd(digits, sizeof digits,
                        real == floor(real) && fabs(real) < 1e19 ? "%.0f" : "%.16g", real);
    cell_append(cells, text, strlen(text));
}

/* `line` is 0 if the rows are numbered as records. */
static bool end_row(Builder *builder, size_t line)
{
    RowSource *source = builder->source;
    for (size_t c = 0; c < builder->width; c++)
        append_value(source->cells, g_steal_pointer(&builder->values[c]));
    const size_t width = builder->width;
    builder->width = 0;
    source->numbered = line > 0 ? "line" : "record";
    return builder->error->kind == ERROR_NONE &&
           rows_store(source, line > 0 ? line : source->stored->len + 1, width, builder->error);
}

/* A field of a wrapper keeps its `prefix` only if the record has a field of that name too. */
static void put_fields(Builder *builder, const json_t *record, json_t *object, const char *prefix,
                       bool is_own)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (object, key, value) {
        if (json_is_array(value))
            continue;
        const bool is_plain =
            is_own && !json_is_object(value) && (object == record || !json_object_get(record, key));
        char name[NAME_BYTES];
        if (!is_plain)
            snprintf(name, sizeof name, "%s%s%s", prefix, key, json_is_object(value) ? "." : "");
        if (json_is_object(value))
            put_fields(builder, record, value, name, is_own && json_is_wrapper(key));
        else
            put(builder, is_plain ? key : name, !is_own, value);
    }
}

/* Monitors must not run together, so one with an earlier one's name gets a number. */
static void name_target(Builder *builder, const json_t *owner)
{
    static const char *const keys[] = {"instance", "name", "friendly_name", "target", "url", "job"};
    const char *name = "";
    for (size_t i = 0; i < COUNT_OF(keys) && !*name; i++)
        name = string_at(owner, keys[i]);
    g_autofree char *plain = g_strndup(*name ? name : "target", NAME_BYTES);
    char *unique = g_hash_table_contains(builder->targets, plain)
                       ? g_strdup_printf("%s #%u", plain, g_hash_table_size(builder->targets) + 1)
                       : g_strdup(plain);
    json_decref(builder->target);
    builder->target = json_string_nocheck(unique);
    g_hash_table_add(builder->targets, unique);
}

static bool add_series(Builder *builder, const json_t *series)
{
    Error *error = builder->error;
    const char *metric = string_at(json_object_get(series, "metric"), "__name__");
    const json_t *samples = json_object_get(series, "values");
    if (!cell_in(metric, "up probe_success"))
        return fail_input(error, "the metric '%.60s' is no state; query up or probe_success",
                          metric);
    if (!samples)
        return fail_input(error, ONE_INSTANT);
    name_target(builder, json_object_get(series, "metric"));
    for (size_t i = 0; i < json_array_size(samples); i++) {
        const json_t *time = json_array_get(json_array_get(samples, i), 0);
        const json_t *state = json_array_get(json_array_get(samples, i), 1);
        if (!json_is_number(time) || !json_is_string(state) ||
            !cell_in(json_string_value(state), "0 1"))
            return fail_input(error, "sample %zu is not 0 or 1; query plain %s", i + 1, metric);
        put(builder, "target", false, builder->target);
        put(builder, "timestamp", false, time);
        put(builder, "up", false, state);
        if (!end_row(builder, 0))
            return false;
    }
    return true;
}

/* While a monitor is down, its newest entry has the duration so far, which is left empty here. */
static void spell_out_uptimerobot(const JsonList *logs)
{
    enum { ENTRY_DOWN = 1, MONITOR_SEEMS_DOWN = 8, MONITOR_DOWN = 9 };
    json_t *newest = NULL;
    for (size_t i = 0; i < json_array_size(logs->records); i++) {
        json_t *entry = json_array_get(logs->records, i);
        const json_int_t type = json_integer_value(json_object_get(entry, "type"));
        const json_t *time = json_object_get(entry, "datetime");
        if (!time || type == 0)
            continue;
        json_object_set_new(entry, "type", json_string(type == ENTRY_DOWN ? "Down" : "Up"));
        json_object_set(entry, "duration_s", json_object_get(entry, "duration"));
        json_object_del(entry, "duration");
        if (json_number_value(time) > json_number_value(json_object_get(newest, "datetime")))
            newest = entry;
    }
    const json_int_t status = json_integer_value(json_object_get(logs->owner, "status"));
    if (status == MONITOR_SEEMS_DOWN || status == MONITOR_DOWN)
        json_object_del(newest, "duration_s");
}

/* `path` names a record that is a bare value. `line` is 0 if records are numbered. */
static bool add_record(Builder *builder, json_t *record, const char *path, size_t line)
{
    if (json_is_series(record))
        return add_series(builder, record);
    put_fields(builder, record, record, "", true);
    if (json_is_string(record) || json_is_number(record))
        put(builder, path + (*path == '.'), false, record);
    if (builder->target && !json_object_get(record, "target") && json_is_object(record))
        put(builder, "target", false, builder->target);
    return end_row(builder, line);
}

/* `lines` has the line of each value if the file has several, and is otherwise NULL. */
static bool add_list(Builder *builder, const JsonList *list, const char *path, const GArray *lines)
{
    if (strcmp(path, UPTIMEROBOT_LOGS) == 0)
        spell_out_uptimerobot(list);
    /* Pages that were saved one after another are of one target, unless they name one. */
    if (list->owner && (!lines || strchr(path, '.') || *string_at(list->owner, "name") ||
                        *string_at(list->owner, "target")))
        name_target(builder, list->owner);
    bool ok = !json_is_object(list->records) || add_record(builder, list->records, path, 0);
    for (size_t i = 0; ok && i < json_array_size(list->records); i++)
        ok = add_record(builder, json_array_get(list->records, i), path,
                        lines && !list->owner ? g_array_index(lines, size_t, i) : 0);
    return ok;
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

/* The rows of a data frame, or 0: {"start": [...], ...}, or pandas' {"start": {"0": ...}, ...}. */
static size_t frame_length(json_t *root)
{
    const size_t length = length_of(json_object_iter_value(json_object_iter(root)));
    const char *name = NULL;
    json_t *column = NULL;
    json_object_foreach (root, name, column)
        if (length_of(column) != length || !cell_of(column, length - 1) ||
            length_of(cell_of(column, 0)) > 0)
            return 0;
    return length;
}

static bool add_document(Builder *builder, json_t *root, const GArray *lines)
{
    Error *error = builder->error;
    const char *asked = builder->asked;
    const char *fault = string_at(root, "error");
    if (*fault && *string_at(root, "errorType"))
        return fail_input(error, "it is the server's own error, '%.300s'; mend the query", fault);
    if (cell_in(string_at(json_object_get(root, "data"), "resultType"), "scalar string"))
        return fail_input(error, ONE_INSTANT);
    const size_t length = asked ? 0 : frame_length(root);
    for (size_t row = 0; row < length; row++) {
        const char *name = NULL;
        json_t *column = NULL;
        json_object_foreach (root, name, column)
            put(builder, name, false, cell_of(column, row));
        if (!end_row(builder, 0) || row + 1 == length)
            return error->kind == ERROR_NONE;
    }
    const json_t *monitor = json_array_get(json_object_get(root, "monitors"), 0);
    if (!asked && json_object_get(root, "stat") && json_is_array(json_object_get(monitor, "logs")))
        asked = UPTIMEROBOT_LOGS;
    JsonRecords found;
    if (!json_find_records(&found, root, asked, error))
        return false;
    if (strcmp(found.path, ".") != 0)
        snprintf(builder->source->origin, sizeof builder->source->origin, " under '%s'",
                 found.path);
    bool ok = true;
    for (size_t i = 0; ok && i < found.lists->len; i++)
        ok = add_list(builder, &g_array_index(found.lists, JsonList, i), found.path, lines);
    g_array_unref(found.lists);
    return ok;
}

static bool are_records(json_t *values, const char *asked)
{
    JsonRecords found;
    if (!json_is_object(json_array_get(values, 0)) ||
        !json_find_records(&found, values, asked, &(Error){0}))
        return false;
    g_array_unref(found.lists);
    return strcmp(found.path, ".") == 0;
}

/* If the first values of JSON Lines are the records themselves, so are the rest. */
static bool add_batch(void *context, json_t *values, GArray *lines)
{
    Builder *builder = context;
    if (builder->source->stored->len == 0 && !are_records(values, builder->asked))
        return true;
    builder->asked = ".";
    const bool ok = add_list(builder, &(JsonList){values, NULL}, ".", lines);
    json_array_clear(values);
    g_array_set_size(lines, 0);
    return ok;
}

/* Nested fields are decoys if the record's own can tell its length, or if it is the only record. */
static void mark_decoys(RowSource *source, const bool is_nested[MOST_COLUMNS])
{
    bool has[ROLES] = {0};
    for (size_t c = 0; c < source->names->len; c++) {
        const char *name = source->names->pdata[c];
        const Meaning meaning =
            name_meaning(is_nested[c] && strchr(name, '.') ? strrchr(name, '.') : name);
        source->decoys[c] = is_nested[c] && meaning.rank[ROLE_START] == RANK_WEAK; /* created */
        for (size_t role = 0; role < ROLES && !is_nested[c]; role++)
            has[role] |= meaning.rank[role] > (role == ROLE_DURATION ? RANK_FAIR : 0);
    }
    if (has[ROLE_DURATION] || (has[ROLE_START] && has[ROLE_END]) || source->stored->len == 1)
        memcpy(source->decoys, is_nested, sizeof source->decoys);
}

bool json_rows(RowSource *source, const Text *text, const char *records, Error *error)
{
    *source = rows_stored();
    source->names = g_ptr_array_new_with_free_func(g_free);
    json_auto_t *values = json_array();
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GHashTable) columns = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) targets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Builder builder = {source, records, columns, .targets = targets, .error = error};
    bool ok = json_text_parse(text, values, lines, add_batch, &builder, error);
    /* Pages that are arrays of records are joined into the first. */
    json_t *first = json_array_get(values, 0);
    const bool is_one =
        source->stored->len == 0 && (lines->len == 1 || json_is_object(json_array_get(first, 0)));
    for (size_t i = 1; is_one && i < lines->len; i++)
        if (json_array_extend(first, json_array_get(values, i)) != 0)
            json_array_append(first, json_array_get(values, i));
    ok = ok && add_document(&builder, is_one ? first : values, is_one ? NULL : lines);
    json_decref(builder.target);
    mark_decoys(source, builder.is_nested);
    return ok && (source->cells->len > 0 ||
                  fail_input(error, "no records%s have fields", source->origin));
}
