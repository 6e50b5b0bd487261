/* From a spec to its policy. */
#include "policy.h"

typedef struct {
    fibretry_policy policy; /* cap and burst are -1 until given, as other keys set their defaults */
    fibretry_span list;     /* copied to the caller's storage only when all else is valid */
    size_t list_length;
} Draft;

static const char *read_delays(Draft *draft, fibretry_span *value)
{
    draft->list = *value;
    draft->list_length = 0;
    for (fibretry_span rest = *value; rest.start; draft->list_length++) {
        int64_t delay = 0;
        *value = fibretry_span_cut(&rest, '/');
        const char *problem = fibretry_read_duration(value->start, value->length, &delay);
        if (problem)
            return problem;
        if (draft->list_length == 0)
            draft->policy.base_ns = delay;
    }
    return NULL;
}

/* The index of `word` among the names, or `count`. */
static unsigned find_name(fibretry_span word, const char *const *names, unsigned count)
{
    unsigned index = 0;
    while (index < count && !fibretry_span_is(word, names[index]))
        index++;
    return index;
}

/* Returns NULL, or what is wrong with `*value`, which it may narrow to the wrong part. */
static const char *read_value(Draft *draft, const fibretry_key *key, fibretry_span *value)
{
    fibretry_policy *policy = &draft->policy;
    void *field = (char *)policy + key->offset;
    const bool is_none = fibretry_span_is(*value, "none");
    const bool is_share = value->length > 0 && value->start[value->length - 1] == '%';
    const fibretry_span word = is_share ? fibretry_span_of("%") : *value;
    switch (key->kind) {
    case DURATION:
        return fibretry_read_duration(value->start, value->length, field);
    case TIME_LIMIT:
        *(int64_t *)field = FIBRETRY_NEVER;
        return is_none ? NULL : fibretry_read_duration(value->start, value->length, field);
    case REAL:
        return fibretry_read_real(value->start, value->length, field);
    case COUNT:
        return fibretry_read_count(value->start, value->length, field);
    case RETRIES:
        policy->retries = FIBRETRY_UNLIMITED;
        return is_none ? NULL : fibretry_read_count(value->start, value->length, field);
    case YES_OR_NO:
        *(bool *)field = fibretry_span_is(*value, "yes");
        return *(bool *)field || fibretry_span_is(*value, "no") ? NULL
                                                                : "is unknown; write yes or no";
    case DELAYS:
        return read_delays(draft, value);
    case JITTER:
        policy->jitter = find_name(word, fibretry_jitter_names, FIBRETRY_JITTER_COUNT);
        policy->jitter_percent = 0;
        if ((size_t)policy->jitter == FIBRETRY_JITTER_COUNT)
            return "is unknown; choose none, full, equal, once, decorrelated, or a share such as "
                   "20%";
        return is_share ? fibretry_read_real(value->start, value->length - 1, field) : NULL;
    case BUDGET:
        policy->budget = find_name(word, fibretry_budget_names, FIBRETRY_BUDGET_COUNT);
        if ((size_t)policy->budget == FIBRETRY_BUDGET_COUNT)
            return "is unknown; choose none, grpc, aws, aws-2026, or a share such as 10%";
        return is_share ? fibretry_read_real(value->start, value->length - 1, field) : NULL;
    default:
        if (is_share)
            fibretry_read_real(value->start, value->length - 1, field);
        return is_none || policy->breaker_percent > 0
                   ? NULL
                   : "is not a share above 0%; write it like 50%, or none";
    }
}

static bool find_key(const fibretry_policy *policy, fibretry_span name, size_t *index,
                     fibretry_error *error)
{
    static const char *const own_keys[] = {"base", "base", "base, factor", "base, start", "delays"};
    const char *hint = NULL;
    for (*index = 0; *index < FIBRETRY_KEY_COUNT; ++*index) {
        const fibretry_key *key = &fibretry_keys[*index];
        if (!key->companion && !fibretry_key_applies(key, policy))
            continue;
        if (fibretry_span_is(name, key->name))
            return true;
        hint = fibretry_suggest(name.start, name.length, key->name, hint);
    }
    if (hint)
        return fibretry_fail(error, "unknown key '%.*s'; did you mean %s?",
                             FIBRETRY_SPAN_ARGS(name), hint);
    return fibretry_fail(error,
                         "%s has no key '%.*s'; it takes %s, cap, jitter, overshoot, retries, "
                         "deadline, timeout, max-time, budget and breaker",
                         fibretry_family_name(policy->family), FIBRETRY_SPAN_ARGS(name),
                         own_keys[policy->family]);
}

static bool read_keys(Draft *draft, fibretry_span keys, fibretry_error *error)
{
    bool seen[FIBRETRY_KEY_COUNT] = {false};
    if (fibretry_span_trim(keys).length == 0)
        return true;
    while (keys.start) {
        fibretry_span value = fibretry_span_cut(&keys, ',');
        const fibretry_span name = fibretry_span_cut(&value, '=');
        if (!value.start)
            return fibretry_fail(error, "'%.*s' is not key=value; write it like cap=1.5m",
                                 FIBRETRY_SPAN_ARGS(name));
        size_t index = 0;
        if (!find_key(&draft->policy, name, &index, error))
            return false;
        const fibretry_key *key = &fibretry_keys[index];
        if (seen[index])
            return fibretry_fail(error, "%s is given twice; keep one", key->name);
        seen[index] = true;
        value = fibretry_span_trim(value);
        const char *problem = read_value(draft, key, &value);
        if (problem)
            return fibretry_fail(error, "%s '%.*s' %s", key->name, FIBRETRY_SPAN_ARGS(value),
                                 problem);
    }
    for (size_t i = 0; i < FIBRETRY_KEY_COUNT; i++)
        if (seen[i] && !fibretry_key_applies(&fibretry_keys[i], &draft->policy))
            return fibretry_fail(error, "%s needs %s; give that, or drop it", fibretry_keys[i].name,
                                 fibretry_keys[i].companion);
    return true;
}

/* A preset's own spec is read first, so that the user's keys replace its keys. */
static bool read_name(Draft *draft, fibretry_span name, fibretry_error *error)
{
    const char *hint = NULL;
    for (fibretry_family family = 0; fibretry_family_name(family); family++) {
        if (fibretry_span_is(name, fibretry_family_name(family))) {
            draft->policy = fibretry_policy_of(family);
            draft->policy.cap_ns = -1;
            draft->policy.burst = -1;
            return true;
        }
        hint = fibretry_suggest(name.start, name.length, fibretry_family_name(family), hint);
    }
    const fibretry_preset *preset = NULL;
    for (size_t i = 0; (preset = fibretry_preset_at(i)); i++) {
        if (fibretry_span_is(name, preset->name)) {
            fibretry_span keys = fibretry_span_of(preset->spec);
            return read_name(draft, fibretry_span_cut(&keys, ':'), error) &&
                   read_keys(draft, keys, error);
        }
        hint = fibretry_suggest(name.start, name.length, preset->name, hint);
    }
    if (hint)
        return fibretry_fail(error, "unknown policy '%.*s'; did you mean %s?",
                             FIBRETRY_SPAN_ARGS(name), hint);
    return fibretry_fail(error,
                         "unknown policy '%.*s'; choose fixed, linear, exponential, fibonacci, "
                         "list, or a preset such as grpc",
                         FIBRETRY_SPAN_ARGS(name));
}

static bool read_spec(Draft *draft, const char *spec, fibretry_error *error)
{
    *draft = (Draft){.list_length = 0};
    fibretry_span keys = fibretry_span_of(spec);
    const fibretry_span name = fibretry_span_cut(&keys, ':');
    if (!read_name(draft, name, error))
        return false;
    draft->list_length = 0; /* only sidekiq has a list so far, and its formula replaces that */
    if (!read_keys(draft, keys, error))
        return false;
    if (draft->policy.cap_ns < 0)
        draft->policy.cap_ns = fibretry_default_cap(&draft->policy);
    if (draft->policy.burst < 0)
        draft->policy.burst = fibretry_default_burst(draft->policy.budget);
    if (fibretry_span_is(name, "sidekiq") && draft->list_length == 0)
        fibretry_follow_sidekiq(&draft->policy);

    fibretry_policy trial = draft->policy;
    trial.delays_ns = &trial.base_ns; /* the other delays have been read, so they are valid */
    trial.delay_count = 1;
    return fibretry_policy_check(&trial, error) == FIBRETRY_OK;
}

size_t fibretry_storage_needed(const char *spec)
{
    Draft draft;
    return read_spec(&draft, spec, NULL) ? draft.list_length : 0;
}

fibretry_status fibretry_policy_parse(fibretry_policy *policy, const char *spec, int64_t *storage,
                                      size_t capacity, fibretry_error *error)
{
    Draft draft;
    if (!read_spec(&draft, spec, error))
        return FIBRETRY_INVALID;
    if (draft.list_length > (storage ? capacity : 0)) {
        fibretry_fail(error, "the list has %zu delays; give it storage for that many",
                      draft.list_length);
        return FIBRETRY_NO_ROOM;
    }
    for (size_t i = 0; i < draft.list_length; i++) {
        const fibretry_span delay = fibretry_span_cut(&draft.list, '/');
        fibretry_read_duration(delay.start, delay.length, &storage[i]);
    }
    if (draft.list_length > 0) {
        draft.policy.delays_ns = storage;
        draft.policy.delay_count = draft.list_length;
    }
    *policy = draft.policy;
    return FIBRETRY_OK;
}
