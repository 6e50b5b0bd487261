/* From a spec to its policy. */
#include "policy.h"
#include "scan.h"

typedef struct {
    fibretry_policy policy; /* cap and burst are -1 until given, as other keys set their defaults */
    fibretry_span list;     /* copied to the caller's storage only when all else is valid */
    size_t list_length;
} Draft;

/*
 * Reads into the part of the draft that its key names. Returns NULL, or what is wrong with
 * `*value`, which it may narrow to the wrong part.
 */
typedef const char *KeyReader(void *field, fibretry_span *value);

static const char *read_duration(void *ns, fibretry_span *value)
{
    return fibretry_read_duration(value->start, value->length, ns);
}

static const char *read_real(void *real, fibretry_span *value)
{
    return fibretry_read_real(value->start, value->length, real);
}

static const char *read_count(void *count, fibretry_span *value)
{
    return fibretry_read_count(value->start, value->length, count);
}

static const char *read_delays(void *field, fibretry_span *value)
{
    Draft *draft = field;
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

static const char *read_time_limit(void *ns, fibretry_span *value)
{
    *(int64_t *)ns = FIBRETRY_NEVER;
    return fibretry_span_is(*value, "none") ? NULL : read_duration(ns, value);
}

static const char *read_retries(void *count, fibretry_span *value)
{
    *(uint64_t *)count = FIBRETRY_UNLIMITED;
    return fibretry_span_is(*value, "none") ? NULL : read_count(count, value);
}

static bool is_percent(const fibretry_span *value)
{
    return value->length > 0 && value->start[value->length - 1] == '%';
}

static const char *read_jitter(void *field, fibretry_span *value)
{
    fibretry_policy *policy = field;
    policy->jitter_percent = 0;
    policy->jitter = FIBRETRY_JITTER_PERCENT;
    if (is_percent(value))
        return fibretry_read_real(value->start, value->length - 1, &policy->jitter_percent);
    for (policy->jitter = 0; fibretry_jitter_name(policy->jitter); policy->jitter++)
        if (fibretry_span_is(*value, fibretry_jitter_name(policy->jitter)))
            return NULL;
    return "is unknown; choose none, full, equal, once, decorrelated, or a share such as 20%";
}

static const char *read_budget(void *field, fibretry_span *value)
{
    fibretry_policy *policy = field;
    policy->budget = FIBRETRY_BUDGET_PERCENT;
    if (is_percent(value))
        return fibretry_read_real(value->start, value->length - 1, &policy->budget_percent);
    for (policy->budget = 0; fibretry_budget_name(policy->budget); policy->budget++)
        if (fibretry_span_is(*value, fibretry_budget_name(policy->budget)))
            return NULL;
    return "is unknown; choose none, grpc, aws, aws-2026, or a share such as 10%";
}

static const char *read_breaker(void *field, fibretry_span *value)
{
    double *percent = field;
    if (fibretry_span_is(*value, "none"))
        return NULL;
    if (is_percent(value) && !fibretry_read_real(value->start, value->length - 1, percent) &&
        *percent > 0)
        return NULL;
    return "is not a share above 0%; write it like 50%, or none";
}

static const char *read_yes_or_no(void *field, fibretry_span *value)
{
    bool *is_yes = field;
    *is_yes = fibretry_span_is(*value, "yes");
    return *is_yes || fibretry_span_is(*value, "no") ? NULL : "is unknown; write yes or no";
}

#define ONLY(family) (1U << (family))
#define EVERY_FAMILY (~0U)
#define FIELD(name) offsetof(Draft, policy.name)

static const struct {
    const char *name;
    KeyReader *read;
    size_t offset;
    unsigned families;
} KEYS[] = {
    {"base", read_duration, FIELD(base_ns), ~ONLY(FIBRETRY_LIST)},
    {"factor", read_real, FIELD(factor), ONLY(FIBRETRY_EXPONENTIAL)},
    {"start", read_count, FIELD(start), ONLY(FIBRETRY_FIBONACCI)},
    {"delays", read_delays, 0, ONLY(FIBRETRY_LIST)},
    {"cap", read_time_limit, FIELD(cap_ns), EVERY_FAMILY},
    {"jitter", read_jitter, offsetof(Draft, policy), EVERY_FAMILY},
    {"overshoot", read_yes_or_no, FIELD(overshoot), EVERY_FAMILY},
    {"retries", read_retries, FIELD(retries), EVERY_FAMILY},
    {"deadline", read_time_limit, FIELD(deadline_ns), EVERY_FAMILY},
    {"timeout", read_time_limit, FIELD(timeout_ns), EVERY_FAMILY},
    {"max-time", read_time_limit, FIELD(max_time_ns), EVERY_FAMILY},
    {"budget", read_budget, offsetof(Draft, policy), EVERY_FAMILY},
    {"burst", read_real, FIELD(burst), EVERY_FAMILY},
    {"token-ratio", read_real, FIELD(token_ratio), EVERY_FAMILY},
    {"breaker", read_breaker, FIELD(breaker_percent), EVERY_FAMILY},
    {"breaker-window", read_count, FIELD(breaker_window), EVERY_FAMILY},
    {"breaker-open", read_duration, FIELD(breaker_open_ns), EVERY_FAMILY},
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
                      "%s has no key '%.*s'; it takes %s, cap, jitter, overshoot, retries, "
                      "deadline, timeout, max-time, budget and breaker",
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
        const char *problem = KEYS[key].read((char *)draft + KEYS[key].offset, &value);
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
            draft->policy.cap_ns = -1;
            draft->policy.burst = -1;
            return true;
        }
    }
    return false;
}

static bool read_name(Draft *draft, fibretry_span name, fibretry_error *error)
{
    if (read_family(draft, name))
        return true;
    const char *hint = NULL;
    for (fibretry_family family = 0; fibretry_family_name(family); family++)
        hint = fibretry_suggest(name.start, name.length, fibretry_family_name(family), hint);
    const fibretry_preset *preset = NULL;
    for (size_t i = 0; (preset = fibretry_preset_at(i)); i++) {
        if (fibretry_span_is(name, preset->name)) {
            fibretry_span keys = fibretry_span_of(preset->spec);
            return read_family(draft, fibretry_span_cut(&keys, ':')) &&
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

/* A key that would have no effect is a mistake. */
static bool check_companions(const fibretry_policy *policy, fibretry_error *error)
{
    const fibretry_policy usual = fibretry_policy_of(policy->family);
    if (policy->burst >= 0 && policy->budget == FIBRETRY_BUDGET_NONE)
        return fibretry_fail(error, "burst needs a budget; add one, such as budget=10%%");
    if (policy->token_ratio != usual.token_ratio && policy->budget != FIBRETRY_BUDGET_GRPC)
        return fibretry_fail(error, "token-ratio is gRPC's; give budget=grpc, or drop it");
    if (policy->breaker_percent == 0 && (policy->breaker_window != usual.breaker_window ||
                                         policy->breaker_open_ns != usual.breaker_open_ns))
        return fibretry_fail(error, "there is no breaker to tune; add one, such as breaker=50%%");
    return true;
}

static bool read_spec(Draft *draft, const char *spec, fibretry_error *error)
{
    *draft = (Draft){.list_length = 0};
    fibretry_span keys = fibretry_span_of(spec);
    const fibretry_span name = fibretry_span_cut(&keys, ':');
    if (!read_name(draft, name, error))
        return false;
    draft->list_length = 0; /* only sidekiq has a list so far, and its formula replaces that */
    if (!read_keys(draft, keys, error) || !check_companions(&draft->policy, error))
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
