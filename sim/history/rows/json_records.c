/*
 * Every array in the document is a candidate, and is graded by its first records: best if their
 * fields are named like an outage's, next if they hold a time. The best must be alone.
 *
 *     {"page":       {"updated_at": ...},
 *      "components": [{"name": ..., "created_at": ...}],                 holds a time
 *      "incidents":  [{"created_at": ..., "resolved_at": ...,            named like an outage
 *                      "incident_updates": [{"created_at": ...}]}]}      a part of one
 */
#include "sim/history/rows/json_steps.h"

#include "common/units.h"
#include "sim/history/cells/names.h"
#include "sim/history/cells/timestamp.h"

#include <string.h>

enum { MOST_PATHS = 64, RECORDS_GRADED = 200, PATHS_LISTED = 6, EARLIEST_EPOCH = 1000000000 };

typedef enum { GRADE_NONE, GRADE_TIMED, GRADE_OUTAGE } Grade;

typedef struct {
    JsonRecords records;
    size_t graded;
    bool has[ROLES], has_time;
    bool is_chosen;
} Candidate;

typedef struct {
    Candidate candidates[MOST_PATHS];
    size_t count;
    const char *asked;
} Survey;

bool json_is_wrapper(const char *key)
{
    return cell_in(key, "attributes fields properties node _source data incident outage");
}

bool json_is_series(const json_t *record)
{
    return json_is_object(json_object_get(record, "metric")) &&
           (json_object_get(record, "values") || json_object_get(record, "value") ||
            json_object_get(record, "histograms"));
}

static const char *last_key(const char *path)
{
    return strchr(path, '.') ? strrchr(path, '.') + 1 : path;
}

static bool names_outages(const char *path)
{
    return cell_in(last_key(path), "incidents outages downtimes");
}

/* What goes with outages, and has times too. It is read only if the user names it. */
static bool is_aside(const char *path)
{
    return g_regex_match_simple("(?i)update|component|maintenance|scheduled", last_key(path),
                                G_REGEX_RAW, 0);
}

static bool has_interval(const Candidate *candidate)
{
    return candidate->has[ROLE_START] && candidate->has[ROLE_END];
}

static Grade grade_of(const Candidate *candidate)
{
    if (has_interval(candidate) || candidate->has[ROLE_DURATION] ||
        names_outages(candidate->records.path))
        return GRADE_OUTAGE;
    return candidate->has_time ? GRADE_TIMED : GRADE_NONE;
}

static void note_field(Candidate *candidate, const char *key, json_t *value)
{
    const char *inner_key = NULL;
    json_t *inner = NULL;
    if (!*key || json_is_wrapper(key))
        json_object_foreach (value, inner_key, inner)
            note_field(candidate, inner_key, inner);
    if (!json_is_string(value) && !json_is_number(value))
        return;
    const Meaning meaning = name_meaning(key);
    const bool is_time = json_is_string(value)
                             ? timestamp_parse(json_string_value(value), DAY_FIRST, &(Timestamp){0})
                             : json_number_value(value) >= EARLIEST_EPOCH && !meaning.is_decoy;
    candidate->has_time |= is_time;
    candidate->has[ROLE_START] |= is_time && meaning.rank[ROLE_START] > meaning.rank[ROLE_END];
    candidate->has[ROLE_END] |= is_time && meaning.rank[ROLE_END] > meaning.rank[ROLE_START];
    candidate->has[ROLE_DURATION] |=
        !is_time && meaning.rank[ROLE_DURATION] > 0 && meaning.rank[ROLE_DURATION] != RANK_FAIR;
}

static void note_record(Candidate *candidate, json_t *record)
{
    if (candidate->graded++ >= RECORDS_GRADED)
        return;
    if (json_is_series(record))
        candidate->has[ROLE_START] = candidate->has[ROLE_END] = true;
    note_field(candidate, json_is_object(record) ? "" : last_key(candidate->records.path), record);
    for (size_t i = 0; i < json_array_size(record) && i < RECORDS_GRADED; i++)
        note_field(candidate, "", json_array_get(record, i));
}

/* Whether the path ends with these keys. */
static bool is_asked_for(const char *path, const char *asked)
{
    asked += asked[0] == '.' && asked[1] != '\0'; /* as jq writes a path */
    const size_t length = strlen(path);
    const size_t size = strlen(asked);
    return size <= length && g_ascii_strcasecmp(path + length - size, asked) == 0 &&
           (size == length || path[length - size - 1] == '.');
}

static Candidate *add_list(Survey *survey, const char *path, JsonList list)
{
    Candidate *candidate = survey->candidates;
    while (candidate < survey->candidates + survey->count &&
           strcmp(candidate->records.path, path) != 0)
        candidate++;
    if (candidate == survey->candidates + survey->count) {
        /* Once full, the last place is still there for the one that the user names. */
        if (survey->count >=
            MOST_PATHS - (size_t) !(survey->asked && is_asked_for(path, survey->asked)))
            return NULL;
        survey->count++;
        g_strlcpy(candidate->records.path, path, sizeof candidate->records.path);
        candidate->records.lists = g_array_new(false, false, sizeof list);
    }
    g_array_append_val(candidate->records.lists, list);
    return candidate;
}

/* {"a1": {"start": ..., "end": ...}, "a2": {...}}: only objects, and the first two are alike. */
static bool is_keyed_by_id(json_t *object)
{
    json_t *first = json_object_iter_value(json_object_iter(object));
    const char *key = NULL;
    json_t *value = NULL;
    size_t count = 0;
    json_object_foreach (object, key, value)
        if (json_object_size(value) == 0 ||
            (++count == 2 &&
             !json_object_get(first, json_object_iter_key(json_object_iter(value)))))
            return false;
    Candidate record = {0};
    if (count >= 2)
        note_field(&record, "", first);
    return record.has[ROLE_START] || record.has[ROLE_DURATION];
}

static void visit(Survey *survey, JsonList list, const char *path, bool is_in_outage);

static void visit_members(Survey *survey, json_t *object, json_t *owner, const char *path,
                          bool is_in_outage)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (object, key, value) {
        char inner[sizeof survey->candidates->records.path];
        const bool is_top = strcmp(path, ".") == 0;
        if ((json_is_array(value) || json_is_object(value)) &&
            snprintf(inner, sizeof inner, "%s%s%s", is_top ? "" : path, is_top ? "" : ".", key) <
                (int)sizeof inner &&
            (!is_in_outage || survey->asked || names_outages(inner)))
            visit(survey, (JsonList){value, owner}, inner, is_in_outage);
    }
}

static void visit(Survey *survey, JsonList list, const char *path, bool is_in_outage)
{
    if (json_is_object(list.records) && !is_keyed_by_id(list.records)) {
        visit_members(survey, list.records, list.owner, path, is_in_outage);
        return;
    }
    Candidate *candidate = add_list(survey, path, list);
    if (!candidate)
        return;
    const char *key = NULL;
    size_t i = 0;
    json_t *record = NULL;
    json_object_foreach (list.records, key, record)
        note_record(candidate, record);
    json_array_foreach(list.records, i, record) note_record(candidate, record);
    json_array_foreach(list.records, i, record) if (!json_is_series(record))
        visit_members(survey, record, record, path, is_in_outage || has_interval(candidate));
}

/* Fails, and lists the candidates that are chosen, or all if none is. */
static Candidate *fail_listing(const Survey *survey, size_t chosen, const char *cause, Error *error)
{
    g_autoptr(GString) list = g_string_new("");
    const size_t count = chosen > 0 ? chosen : survey->count;
    for (size_t i = 0, n = 0; i < survey->count && n < PATHS_LISTED; i++) {
        const char *path = survey->candidates[i].records.path;
        if (chosen == 0 || survey->candidates[i].is_chosen)
            g_string_append_printf(list, "%s'%.80s'%s", list_separator(n++, count, " or "), path,
                                   strcmp(path, ".") == 0 ? " (the top level)" : "");
    }
    error_set(error, ERROR_INPUT, "%s; name --records %s%s", cause, list->str,
              count > PATHS_LISTED ? ", ..." : "");
    return NULL;
}

static Candidate *take_asked(Survey *survey, Error *error)
{
    Candidate *match = NULL;
    size_t count = 0;
    for (Candidate *c = survey->candidates; c < survey->candidates + survey->count; c++) {
        if (strcmp(c->records.path, survey->asked) == 0)
            return c;
        count += c->is_chosen = is_asked_for(c->records.path, survey->asked);
        match = c->is_chosen ? c : match;
    }
    g_autofree char *cause =
        g_strdup_printf("--records '%.80s' is %s", survey->asked,
                        count > 0 ? "in several places" : "no array in the file");
    return count == 1 ? match : fail_listing(survey, count, cause, error);
}

static Candidate *take_best(Survey *survey, Error *error)
{
    Candidate *top = survey->candidates;
    Candidate *best = top;
    size_t count = 0;
    int grade = GRADE_OUTAGE + 1;
    while (count == 0 && --grade >= GRADE_NONE) {
        for (Candidate *c = top + top->records.is_lone; c < top + survey->count; c++) {
            count += c->is_chosen =
                (int)grade_of(c) == grade && (grade == GRADE_OUTAGE || !is_aside(c->records.path));
            best = c->is_chosen ? c : best;
        }
    }
    if (count == 0 || (grade == GRADE_NONE && (!top->records.is_lone || has_interval(top))))
        return top;
    /* A start and an end at the top may be one outage, or only the period that a report covers. */
    const char *path = best->records.path;
    if (top->records.is_lone && (has_interval(top) || (int)grade_of(top) > grade) &&
        !names_outages(path) && !cell_in(last_key(path), "data items records results rows result"))
        count += top->is_chosen = true;
    return count == 1 && !is_aside(path) && survey->count < MOST_PATHS - 1
               ? best
               : fail_listing(survey, count, "it is unclear which array holds the outages", error);
}

bool json_find_records(JsonRecords *found, json_t *root, const char *asked, Error *error)
{
    Survey survey = {.asked = asked};
    if (json_is_object(root) && !is_keyed_by_id(root)) {
        add_list(&survey, ".", (JsonList){root, NULL});
        survey.candidates->records.is_lone = true;
        note_record(survey.candidates, root);
    }
    if (!json_is_series(root))
        visit(&survey, (JsonList){root, NULL}, ".", false);
    const Candidate *chosen = asked ? take_asked(&survey, error) : take_best(&survey, error);
    for (const Candidate *c = survey.candidates; c < survey.candidates + survey.count; c++) {
        if (c == chosen)
            *found = c->records;
        else
            g_array_unref(c->records.lists);
    }
    return chosen != NULL;
}
