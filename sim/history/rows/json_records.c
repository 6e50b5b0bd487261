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

#include <string.h>

enum { MOST_PATHS = 64, RECORDS_GRADED = 200 };
enum { GRADE_NONE, GRADE_OTHER, GRADE_TIMED, GRADE_OUTAGE };

typedef struct {
    JsonRecords records;
    size_t graded;
    bool has[ROLES], has_time;
} Candidate;

typedef struct {
    Candidate candidates[MOST_PATHS]; /* the first is the top level */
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
           (json_object_get(record, "values") || json_object_get(record, "value"));
}

/* Whether the last key is one of these words. */
static bool ends_in(const char *path, const char *words)
{
    return cell_in(strchr(path, '.') ? strrchr(path, '.') + 1 : path, words);
}

static void note_field(Candidate *candidate, const char *key, json_t *value)
{
    const char *inner_key = NULL;
    json_t *inner = NULL;
    json_object_foreach (!*key || json_is_wrapper(key) ? value : NULL, inner_key, inner)
        note_field(candidate, inner_key, inner);
    if (!json_is_string(value) && !json_is_number(value))
        return;
    const Meaning meaning = name_meaning(key);
    const int *rank = meaning.rank;
    candidate->has_time |= meaning.mentions[TOPIC_TIME];
    candidate->has[ROLE_START] |= rank[ROLE_START] > rank[ROLE_END];
    candidate->has[ROLE_END] |= rank[ROLE_END] > rank[ROLE_START];
    candidate->has[ROLE_DURATION] |= rank[ROLE_DURATION] > RANK_FAIR;
}

static int grade_of(const Candidate *candidate)
{
    if ((candidate->has[ROLE_START] && candidate->has[ROLE_END]) || candidate->has[ROLE_DURATION] ||
        ends_in(candidate->records.path, "incidents outages downtimes"))
        return GRADE_OUTAGE;
    const bool is_aside = ends_in(candidate->records.path, "updates incident_updates components");
    return candidate->has_time && !is_aside ? GRADE_TIMED : GRADE_OTHER;
}

/* 2 if it is the path that the user names, 1 if it ends with those keys, and otherwise 0. */
static int match_of(const char *path, const char *asked)
{
    asked += asked[0] == '.' && asked[1] != '\0'; /* as jq writes a path */
    const size_t skipped = strlen(path) - MIN(strlen(path), strlen(asked));
    return g_ascii_strcasecmp(path + skipped, asked) != 0 ? 0
           : skipped == 0                                 ? 2
                                                          : path[skipped - 1] == '.';
}

static Candidate *add_list(Survey *survey, const char *path, JsonList list)
{
    Candidate *candidate = survey->candidates;
    Candidate *end = candidate + survey->count;
    while (candidate < end && strcmp(candidate->records.path, path) != 0)
        candidate++;
    if (candidate == survey->candidates + MOST_PATHS)
        return NULL;
    if (candidate == end) {
        survey->count++;
        g_strlcpy(candidate->records.path, path, sizeof candidate->records.path);
        candidate->records.lists = g_array_new(false, false, sizeof list);
    }
    g_array_append_val(candidate->records.lists, list);
    return candidate;
}

/* The parts of an outage, such as its updates, are passed over unless the user names an array. */
static void visit(Survey *survey, JsonList list, const char *path, bool is_in_outage)
{
    const bool is_top = strcmp(path, ".") == 0;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (list.records, key, value) {
        char inner[sizeof survey->candidates->records.path];
        if ((json_is_array(value) || json_is_object(value)) &&
            snprintf(inner, sizeof inner, "%s%s%s", is_top ? "" : path, is_top ? "" : ".", key) <
                (int)sizeof inner &&
            (!is_in_outage || survey->asked || ends_in(key, "incidents outages downtimes")))
            visit(survey, (JsonList){value, list.owner}, inner, is_in_outage);
    }
    Candidate *candidate = json_is_array(list.records) ? add_list(survey, path, list) : NULL;
    for (size_t i = 0; candidate && (value = json_array_get(list.records, i)); i++) {
        if (candidate->graded++ < RECORDS_GRADED)
            note_field(candidate, json_is_object(value) ? "" : path, value);
        if (json_is_series(value))
            candidate->has[ROLE_DURATION] = true;
        else if (json_is_object(value))
            visit(survey, (JsonList){value, value}, path,
                  is_in_outage || (candidate->has[ROLE_START] && candidate->has[ROLE_END]));
    }
}

/* A start and an end at the top may be one outage, or only the period that a list covers. */
static int score_of(const Survey *survey, const Candidate *candidate, bool is_lone)
{
    if (survey->asked)
        return match_of(candidate->records.path, survey->asked);
    if (!is_lone || candidate > survey->candidates)
        return grade_of(candidate);
    int best = candidate->has[ROLE_END] || survey->count == 1 ? GRADE_TIMED : GRADE_OTHER;
    for (const Candidate *c = candidate + 1; c < candidate + survey->count; c++) {
        if (ends_in(c->records.path, "incidents outages downtimes data items records results rows"))
            return GRADE_NONE;
        best = MAX(best, grade_of(c));
    }
    return grade_of(candidate) == GRADE_OUTAGE || survey->count == 1 ? best : GRADE_NONE;
}

bool json_find_records(JsonRecords *found, json_t *root, const char *asked, Error *error)
{
    Survey survey = {.asked = asked};
    if (json_is_object(root))
        note_field(add_list(&survey, ".", (JsonList){root, NULL}), "", root);
    if (!json_is_series(root))
        visit(&survey, (JsonList){root, NULL}, ".", false);
    g_autoptr(GString) rivals = g_string_new("");
    const Candidate *chosen = NULL;
    int best = 0;
    for (const Candidate *c = survey.candidates; c < survey.candidates + survey.count; c++) {
        const int score = score_of(&survey, c, json_is_object(root));
        if (score > best)
            g_string_truncate(rivals, 0);
        if (score >= best)
            g_string_append_printf(rivals, "%s'%.80s'", rivals->len ? " or " : "", c->records.path);
        chosen = score > best ? c : score == best ? NULL : chosen;
        best = MAX(best, score);
    }
    /* Maintenance has a start and an end too, and a full survey may have missed a rival. */
    if (chosen && !asked &&
        (strcasestr(chosen->records.path, "maintenance") || survey.count == MOST_PATHS))
        chosen = NULL;
    for (const Candidate *c = survey.candidates; c < survey.candidates + survey.count; c++)
        if (c != chosen)
            g_array_unref(c->records.lists);
    if (chosen)
        *found = chosen->records;
    const char *cause = best ? "it is unclear where the outages are" : "--records is no array";
    return chosen || fail_input(error, "%s; name --records %.500s", cause, rivals->str);
}
