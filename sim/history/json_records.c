/*
 * Every array in the document is a candidate, and is graded by its first records: best if their
 * fields are named like an outage's, next if they hold a time. The best must be alone.
 *
 *     {"page":       {"updated_at": ...},
 *      "components": [{"name": ..., "created_at": ...}],                 holds a time
 *      "incidents":  [{"created_at": ..., "resolved_at": ...,            named like an outage
 *                      "incident_updates": [{"created_at": ...}]}]}      a part of one
 */
#include "sim/history/json_records.h"
#include "common/units.h"

#include "sim/history/json_services.h"
#include "sim/history/timestamp.h"

#include <stdio.h>
#include <string.h>

enum { MOST_PATHS = 64, RECORDS_GRADED = 200, PATHS_LISTED = 6 };

typedef enum { GRADE_NONE, GRADE_TIMED, GRADE_OUTAGE } Grade;

typedef struct {
    JsonPath path;
    size_t graded;
    bool has[ROLES], has_time;
    bool is_lone; /* the document is itself the one record */
} Candidate;

typedef struct {
    Candidate candidates[MOST_PATHS];
    size_t count;
    bool is_full;
    const char *asked;
} Survey;

static Span last_key(const JsonPath *path)
{
    return span_of(path->count > 0 ? path->keys[path->count - 1] : "");
}

static bool names_outages(const JsonPath *path)
{
    return span_in(last_key(path), "incidents outages downtimes");
}

static bool has_interval(const Candidate *candidate)
{
    return candidate->has[ROLE_START] && candidate->has[ROLE_END];
}

static Grade grade_of(const Candidate *candidate)
{
    if (has_interval(candidate) || candidate->has[ROLE_DURATION] || names_outages(&candidate->path))
        return GRADE_OUTAGE;
    return candidate->has_time ? GRADE_TIMED : GRADE_NONE;
}

// NOLINTNEXTLINE(misc-no-recursion)
static void note_field(Candidate *candidate, const char *key, json_t *value)
{
    const char *inner_key = NULL;
    json_t *inner = NULL;
    if (json_is_object(value) && (!*key || json_is_wrapper(key)))
        json_object_foreach (value, inner_key, inner)
            note_field(candidate, inner_key, inner);
    if (!json_is_string(value) && !json_is_number(value))
        return;
    const Meaning meaning = name_meaning(span_of(key));
    const bool is_time =
        json_is_string(value)
            ? timestamp_parse(span_of(json_string_value(value)), DAY_FIRST, &(Timestamp){0})
            : json_number_value(value) >= 1e9 && !meaning.is_decoy;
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
    if (prometheus_is_series(record))
        candidate->has[ROLE_START] = candidate->has[ROLE_END] = true;
    note_field(candidate, json_is_object(record) ? "" : last_key(&candidate->path).start, record);
    for (size_t i = 0; i < json_array_size(record) && i < RECORDS_GRADED; i++)
        note_field(candidate, "", json_array_get(record, i));
}

/* Whether the path ends with these keys. */
static bool is_asked_for(const JsonPath *path, const char *asked)
{
    asked += asked[0] == '.' && asked[1] != '\0'; /* as jq writes a path */
    const size_t length = strlen(path->text);
    const size_t size = strlen(asked);
    return size <= length && span_equal(span_of(path->text + length - size), span_of(asked)) &&
           (size == length || path->text[length - size - 1] == '.');
}

static Candidate *candidate_at(Survey *survey, const JsonPath *path)
{
    for (size_t i = 0; i < survey->count; i++)
        if (strcmp(survey->candidates[i].path.text, path->text) == 0)
            return &survey->candidates[i];
    /* Once full, the last place is still there for the one that the user names. */
    const bool is_wanted = survey->asked && is_asked_for(path, survey->asked);
    if (survey->count >= MOST_PATHS - (size_t)!is_wanted) {
        survey->is_full = true;
        return NULL;
    }
    survey->candidates[survey->count] = (Candidate){.path = *path};
    return &survey->candidates[survey->count++];
}

/* {"a1": {"start": ..., "end": ...}, "a2": {...}}: only objects, and the first two are alike. */
static bool is_keyed_by_id(json_t *object)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_t *first = NULL;
    size_t count = 0;
    json_object_foreach (object, key, value) {
        if (json_object_size(value) == 0)
            return false;
        if (++count == 1)
            first = value;
        else if (count == 2 &&
                 !json_object_get(first, json_object_iter_key(json_object_iter(value))))
            return false;
    }
    Candidate record = {0};
    if (count >= 2)
        note_field(&record, "", first);
    return record.has[ROLE_START] || record.has[ROLE_DURATION];
}

static void visit(Survey *survey, json_t *value, const JsonPath *path, bool is_in_outage);

// NOLINTNEXTLINE(misc-no-recursion)
static void visit_members(Survey *survey, json_t *object, const JsonPath *path, bool is_in_outage)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (object, key, value) {
        if (path->count == MOST_PATH_KEYS || !(json_is_array(value) || json_is_object(value)))
            continue;
        JsonPath inner = *path;
        inner.keys[inner.count++] = key;
        if (snprintf(inner.text, sizeof inner.text, "%s%s%s", path->count > 0 ? path->text : "",
                     path->count > 0 ? "." : "", key) < (int)sizeof inner.text &&
            (!is_in_outage || survey->asked || names_outages(&inner)))
            visit(survey, value, &inner, is_in_outage);
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void visit(Survey *survey, json_t *value, const JsonPath *path, bool is_in_outage)
{
    const bool is_keyed = is_keyed_by_id(value);
    if (json_is_object(value) && !is_keyed) {
        visit_members(survey, value, path, is_in_outage);
        return;
    }
    Candidate *candidate = candidate_at(survey, path);
    if (!candidate)
        return;
    candidate->path.is_keyed = is_keyed;
    const char *key = NULL;
    json_t *record = NULL;
    json_object_foreach (value, key, record)
        note_record(candidate, record);
    for (size_t i = 0; i < json_array_size(value); i++)
        note_record(candidate, json_array_get(value, i));
    for (size_t i = 0; i < json_array_size(value) && i < RECORDS_GRADED; i++)
        if (!prometheus_is_series(json_array_get(value, i)))
            visit_members(survey, json_array_get(value, i), path,
                          is_in_outage || has_interval(candidate));
}

/* What goes with outages, and has times too. It is read only if the user names it. */
static bool is_aside(const JsonPath *path)
{
    static const char *const words[] = {"update", "component", "maintenance", "scheduled"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasestr(last_key(path).start, words[i]))
            return true;
    return false;
}

static bool fail_listing(const Survey *survey, const bool *is_listed, size_t count, Error *error)
{
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0, n = 0; i < survey->count && n < PATHS_LISTED; i++) {
        if (!is_listed[i])
            continue;
        g_string_append(list, list_separator(n++, count, " or "));
        g_string_append_printf(list, "'%.80s'%s", survey->candidates[i].path.text,
                               survey->candidates[i].path.count == 0 ? " (the top level)" : "");
    }
    error_set(error, ERROR_INPUT, "%s; name --records %s%s", error->message, list->str,
              count > PATHS_LISTED ? ", ..." : "");
    return false;
}

static bool take_asked(const Survey *survey, JsonPath *path, Error *error)
{
    bool matches[MOST_PATHS] = {0};
    size_t count = 0;
    for (size_t i = 0; i < survey->count; i++) {
        const JsonPath *other = &survey->candidates[i].path;
        count += matches[i] = is_asked_for(other, survey->asked);
        if (matches[i])
            *path = *other;
        if (strcmp(other->text, survey->asked) == 0)
            return true;
    }
    if (count == 1)
        return true;
    error_set(error, ERROR_INPUT, "--records '%.80s' is %s", survey->asked,
              count > 0 ? "in several places" : "no array in the file");
    for (size_t i = 0; i < survey->count && count == 0; i++)
        matches[i] = true;
    return fail_listing(survey, matches, count > 0 ? count : survey->count, error);
}

static bool take_best(const Survey *survey, JsonPath *path, Error *error)
{
    Grade best = GRADE_NONE;
    for (size_t i = 0; i < survey->count; i++) {
        const Candidate *candidate = &survey->candidates[i];
        const Grade grade = grade_of(candidate);
        if (!candidate->is_lone && grade > best &&
            (grade == GRADE_OUTAGE || !is_aside(&candidate->path)))
            best = grade;
    }
    bool is_best[MOST_PATHS] = {0};
    size_t count = 0;
    for (size_t i = 0; i < survey->count; i++) {
        const Candidate *candidate = &survey->candidates[i];
        is_best[i] = !candidate->is_lone && grade_of(candidate) == best &&
                     (best == GRADE_OUTAGE || !is_aside(&candidate->path));
        count += is_best[i];
        if (is_best[i])
            *path = candidate->path;
    }
    /* A start and an end at the top may be one outage, or only the period that a report covers. */
    const Candidate *top = &survey->candidates[0];
    if (best == GRADE_NONE && (!top->is_lone || has_interval(top) || count == 0)) {
        *path = top->path;
        return true;
    }
    const bool is_list =
        names_outages(path) || span_in(last_key(path), "data items records results rows result");
    if (top->is_lone && (has_interval(top) || grade_of(top) > best) && !is_list) {
        is_best[0] = true;
        count++;
    }
    if (count == 1 && !is_aside(path) && !survey->is_full)
        return true;
    error_set(error, ERROR_INPUT, "it is unclear which array holds the outages");
    return fail_listing(survey, is_best, count, error);
}

bool json_find_records(JsonPath *path, json_t *root, const char *asked, Error *error)
{
    const JsonPath top = {.text = "."};
    *path = top;
    Survey survey = {.asked = asked};
    if (!asked && uptimerobot_has_logs(root))
        survey.asked = UPTIMEROBOT_LOGS;
    if (json_is_object(root) && !is_keyed_by_id(root)) {
        survey.candidates[survey.count++] = (Candidate){.path = top, .is_lone = true};
        note_record(&survey.candidates[0], root);
    }
    if (!prometheus_is_series(root))
        visit(&survey, root, &top, false);
    return survey.asked ? take_asked(&survey, path, error) : take_best(&survey, path, error);
}
