/* From a spec to its policy. */
#include "policy.h"
#include "scan.h"

typedef struct {
    fibretry_policy policy;
    bool cap_given;
    fibretry_span list; /* copied to the caller's storage only when all else is valid */
    size_t list_length;
} Draft;

/* Returns NULL, or what is wrong with `*value`, which it may narrow to the wrong part. */
typedef const char *KeyReader(Draft *draft, fibretry_span *value);

static const char *read_base(Draft *draft, fibretry_span *value)
{
    return fibretry_read_duration(value->start, value->length, &draft->policy.base_ns);
}

static const char *read_factor(Draft *draft, fibretry_span *value)
{
    return fibretry_read_real(value->start, value->length, &draft->policy.factor);
}

static const char *read_start(Draft *draft, fibretry_span *value)
{
    return fibretry_read_count(value->start, value->length, &draft->policy.start);
}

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

static const char *read_time_limit(fibretry_span value, int64_t *ns)
{
    *ns = FIBRETRY_NEVER;
    return fibretry_span_is(value, "none") ? NULL
                                           : fibretry_read_duration(value.start, value.length, ns);
}

static const char *read_cap(Draft *draft, fibretry_span *value)
{
    draft->cap_given = true;
    return read_time_limit(*value, &draft->policy.cap_ns);
}

static const char *read_deadline(Draft *draft, fibretry_span *value)
{
    return read_time_limit(*value, &draft->policy.deadline_ns);
}

static const char *read_retries(Draft *draft, fibretry_span *value)
{
    draft->policy.retries = FIBRETRY_UNLIMITED;
    return fibretry_span_is(*value, "none")
               ? NULL
               : fibretry_read_count(value->start, value->length, &draft->policy.retries);
}

static const char *read_jitter(Draft *draft, fibretry_span *value)
{
    fibretry_policy *policy = &draft->policy;
    policy->jitter_percent = 0;
    if (value->length > 0 && value->start[value->length - 1] == '%') {
        policy->jitter = FIBRETRY_JITTER_PERCENT;
        return fibretry_read_real(value->start, value->length - 1, &policy->jitter_percent);
    }
    for (policy->jitter = 0; fibretry_jitter_name(policy->jitter); policy->jitter++)
        if (fibretry_span_is(*value, fibretry_jitter_name(policy->jitter)))
            return NULL;
    return "is unknown; choose none, full, equal, once, decorrelated, or a share such as 20%";
}

static const char *read_overshoot(Draft *draft, fibretry_span *value)
{
    draft->policy.overshoot = fibretry_span_is(*value, "yes");
    return draft->policy.overshoot || fibretry_span_is(*value, "no")
               ? NULL
               : "is unknown; write yes or no";
}

#define ONLY(family) (1U << (family))
#define EVERY_FAMILY (~0U)

static const struct {
    const char *name;
    KeyReader *read;
    unsigned families;
} KEYS[] = {
    {"base", read_base, ~ONLY(FIBRETRY_LIST)},
    {"factor", read_factor, ONLY(FIBRETRY_EXPONENTIAL)},
    {"start", read_start, ONLY(FIBRETRY_FIBONACCI)},
    {"delays", read_delays, ONLY(FIBRETRY_LIST)},
    {"cap", read_cap, EVERY_FAMILY},
    {"jitter", read_jitter, EVERY_FAMILY},
    {"overshoot", read_overshoot, EVERY_FAMILY},
    {"retries", read_retries, EVERY_FAMILY},
    {"deadline", read_deadline, EVERY_FAMILY},
};

enum { KEY_COUNT = sizeof KEYS / sizeof *KEYS };

static bool find_key(fibretry_family family, fibretry_span name, size_t *key, fibretry_error *error)
{
    static const char *const own_keys[] = {"base", "base", "base, factor", "base, start", "delays"};
    const char *hint = NULL;
    for (*key = 0; *key < KEY_COUNT; ++*key) {
        if (!(KEYS[*key].families & ONLY(family)))
            continue;
        if (fibretry_span_is(name, KEYS[*key].name))
            return true;
        hint = fibretry_suggest(name.start, name.length, KEYS[*key].name, hint);
    }
    if (hint)
        fibretry_fail(error, "unknown key '%.*s'; did you mean %s?", FIBRETRY_SPAN_ARGS(name),
                      hint);
    else
        fibretry_fail(error,
                      "%s has no key '%.*s'; it takes %s, cap, jitter, overshoot, retries and "
                      "deadline",
                      fibretry_family_name(family), FIBRETRY_SPAN_ARGS(name), own_keys[family]);
    return false;
}

static bool read_keys(Draft *draft, fibretry_span keys, fibretry_error *error)
{
    bool seen[KEY_COUNT] = {false};
    if (fibretry_span_trim(keys).length == 0)
        return true;
    while (keys.start) {
        fibretry_span value = fibretry_span_cut(&keys, ',');
        const fibretry_span name = fibretry_span_cut(&value, '=');
        if (!value.start)
            return fibretry_fail(error, "'%.*s' is not key=value; write it like cap=1.5m",
                                 FIBRETRY_SPAN_ARGS(name));
        size_t key = 0;
        if (!find_key(draft->policy.family, name, &key, error))
            return false;
        if (seen[key])
            return fibretry_fail(error, "%s is given twice; keep one", KEYS[key].name);
        seen[key] = true;
        value = fibretry_span_trim(value);
        const char *problem = KEYS[key].read(draft, &value);
        if (problem)
            return fibretry_fail(error, "%s '%.*s' %s", KEYS[key].name, FIBRETRY_SPAN_ARGS(value),
                                 problem);
    }
    return true;
}

static bool read_family(Draft *draft, fibretry_span name)
{
    for (fibretry_family family = 0; fibretry_family_name(family); family++) {
        if (fibretry_span_is(name, fibretry_family_name(family))) {
            draft->policy = fibretry_policy_of(family);
            return true;
        }
    }
    return false;
}

static bool read_name(Draft *draft, fibretry_span name, fibretry_error *error)
{
    if (read_family(draft, name))
        return true;
    const fibretry_preset *preset = NULL;
    for (size_t i = 0; (preset = fibretry_preset_at(i)); i++) {
        if (fibretry_span_is(name, preset->name)) {
            fibretry_span keys = fibretry_span_of(preset->spec);
            return read_family(draft, fibretry_span_cut(&keys, ':')) &&
                   read_keys(draft, keys, error);
        }
    }
    const char *hint = NULL;
    for (fibretry_family family = 0; fibretry_family_name(family); family++)
        hint = fibretry_suggest(name.start, name.length, fibretry_family_name(family), hint);
    for (size_t i = 0; (preset = fibretry_preset_at(i)); i++)
        hint = fibretry_suggest(name.start, name.length, preset->name, hint);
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
    *draft = (Draft){.cap_given = false};
    fibretry_span keys = fibretry_span_of(spec);
    const fibretry_span name = fibretry_span_cut(&keys, ':');
    if (!read_name(draft, name, error) || !read_keys(draft, keys, error))
        return false;
    if (!draft->cap_given)
        draft->policy.cap_ns = fibretry_default_cap(&draft->policy);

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
