/* Recovery specs, read and written. */
#include "sim/model/distribution.h"

#include "common/choose.h"
#include "common/span.h"
#include "fib/retry/fibretry.h"

#include <math.h>
#include <stdio.h>

const Distribution *const DISTRIBUTIONS[] = {
    &UNIFORM, &LOGUNIFORM, &EXPONENTIAL, &LOGNORMAL, &WEIBULL, &GAMMA, &PARETO, &CONSTANT, NULL,
};

/* Maximum-likelihood lognormal fits, in seconds; docs/model.md gives their sources. */
static const struct {
    const char *name;
    double mu, sigma;
} FITS[] = {{"github-incidents", 8.3996, 1.1259}, {"heroku-incidents", 8.0338, 1.3997}};

enum { KIND_COUNT = sizeof DISTRIBUTIONS / sizeof(const Distribution *) - 1 };

static bool choose(const char *what, Span word, const char *const *names, size_t count,
                   size_t *index, Error *error)
{
    char text[64];
    snprintf(text, sizeof text, "%.*s", SPAN_ARGS(word));
    return choose_name(what, text, names, count, index, error);
}

static size_t key_count(const Distribution *kind)
{
    return kind->keys[1].name ? 2 : 1;
}

static bool read_value(const DistributionKey *key, Span text, double *value, Error *error)
{
    int64_t ns = 0;
    const char *problem = key->is_duration ? fibretry_read_duration(text.start, text.length, &ns)
                                           : fibretry_read_real(text.start, text.length, value);
    if (problem)
        return fail_input(error, "%s '%.*s' %s", key->name, SPAN_ARGS(text), problem);
    if (key->is_duration)
        *value = (double)ns / NS_PER_SECOND;
    if (key->is_duration && *value < key->min)
        return fail_input(error, "%s is zero; give a time above zero", key->name);
    if (*value < key->min || *value > key->max)
        return fail_input(error, "%s '%.*s' is out of range; give %g to %g", key->name,
                          SPAN_ARGS(text), key->min, key->max);
    return true;
}

static bool read_keys(Recovery *recovery, Span keys, Error *error)
{
    const Distribution *kind = recovery->kind;
    const char *const names[] = {kind->keys[0].name, kind->keys[1].name};
    bool seen[COUNT_OF(names)] = {false};
    while (keys.start) {
        Span value = span_cut(&keys, ',');
        const Span name = span_cut(&value, '=');
        if (!value.start)
            return fail_input(error, "'%.*s' is not key=value; write it like %s", SPAN_ARGS(name),
                              kind->example);
        size_t key = 0;
        if (!choose("key", name, names, key_count(kind), &key, error))
            return false;
        if (seen[key])
            return fail_input(error, "%s is given twice; keep one", names[key]);
        seen[key] = true;
        if (!read_value(&kind->keys[key], value, &recovery->parameters[key], error))
            return false;
    }
    for (size_t key = 0; key < key_count(kind); key++)
        if (!seen[key] && kind->keys[key].min > 0)
            return fail_input(error, "%s is missing; write it like %s", names[key], kind->example);
    if (kind->support == SUPPORT_RANGE && recovery->parameters[0] > recovery->parameters[1])
        return fail_input(error, "min is above max; swap them");
    if (kind->support == SUPPORT_RANGE && recovery->parameters[0] == recovery->parameters[1])
        *recovery = recovery_constant(recovery->parameters[0]);
    return true;
}

bool recovery_parse(Recovery *recovery, const char *spec, Error *error)
{
    const char *names[KIND_COUNT + COUNT_OF(FITS)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        names[i] = i < KIND_COUNT ? DISTRIBUTIONS[i]->name : FITS[i - KIND_COUNT].name;
    Span keys = span_of(spec);
    size_t index = 0;
    if (!choose("recovery", span_cut(&keys, ':'), names, COUNT_OF(names), &index, error))
        return false;
    if (span_trim(keys).length == 0)
        keys.start = NULL;

    if (index >= KIND_COUNT) {
        index -= KIND_COUNT;
        *recovery =
            (Recovery){.kind = &LOGNORMAL, .parameters = {exp(FITS[index].mu), FITS[index].sigma}};
        return !keys.start || fail_input(error, "recovery '%.80s' takes no keys; write %s alone",
                                         spec, FITS[index].name);
    }
    *recovery = (Recovery){.kind = DISTRIBUTIONS[index]};
    return read_keys(recovery, keys, error) ||
           fail_input(error, "recovery '%.80s': %s", spec, error->message);
}

void recovery_spell(Text *out, const Recovery *recovery)
{
    const Distribution *kind = recovery->kind;
    text_add(out, kind->name);
    for (size_t key = 0; key < key_count(kind); key++)
        text_format(out, "%c%s=%.6g%s", key == 0 ? ':' : ',', kind->keys[key].name,
                    recovery->parameters[key], kind->keys[key].is_duration ? "s" : "");
}
