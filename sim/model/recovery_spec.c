/* Recovery specs, read and written. */
#include "sim/model/distribution.h"

#include "common/choose.h"
#include "fib/retry/fibretry.h"

#include <glib.h>
#include <math.h>
#include <string.h>

const Distribution *const DISTRIBUTIONS[] = {
    &UNIFORM, &LOGUNIFORM, &EXPONENTIAL, &LOGNORMAL, &WEIBULL, &GAMMA, &PARETO, &CONSTANT, NULL,
};

/* Maximum-likelihood lognormal fits, in seconds; docs/model.md gives their sources. */
static const struct {
    const char *name, *source;
    double mu, sigma;
} FITS[] = {{"github-incidents", "GitHub's incidents", 8.3996, 1.1259},
            {"heroku-incidents", "Heroku's incidents", 8.0338, 1.3997}};

enum { KIND_COUNT = sizeof DISTRIBUTIONS / sizeof(const Distribution *) - 1 };

static size_t key_count(const Distribution *kind)
{
    return kind->keys[1].name ? 2 : 1;
}

static bool read_value(const DistributionKey *key, const char *text, double *value, Error *error)
{
    int64_t ns = 0;
    const char *problem = key->is_duration ? fibretry_read_duration(text, strlen(text), &ns)
                                           : fibretry_read_real(text, strlen(text), value);
    if (problem)
        return fail_input(error, "%s '%.60s' %s", key->name, text, problem);
    if (key->is_duration)
        *value = (double)ns / NS_PER_SECOND;
    if (key->is_duration && *value < key->min)
        return fail_input(error, "%s is zero; give a time above zero", key->name);
    if (*value < key->min || *value > key->max)
        return fail_input(error, "%s '%.60s' is out of range; give %g to %g", key->name, text,
                          key->min, key->max);
    return true;
}

static bool read_keys(Recovery *recovery, const char *keys, Error *error)
{
    const Distribution *kind = recovery->kind;
    const char *const names[] = {kind->keys[0].name, kind->keys[1].name};
    bool seen[COUNT_OF(names)] = {false};
    g_auto(GStrv) pairs = g_strsplit(keys, ",", 0);
    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) sides = g_strsplit(*pair, "=", 2);
        if (g_strv_length(sides) < 2)
            return fail_input(error, "'%.60s' is not key=value; write it like %s",
                              g_strstrip(*pair), kind->example);
        size_t key = 0;
        if (!choose_name("key", g_strstrip(sides[0]), names, key_count(kind), &key, error))
            return false;
        if (seen[key])
            return fail_input(error, "%s is given twice; keep one", names[key]);
        seen[key] = true;
        if (!read_value(&kind->keys[key], g_strstrip(sides[1]), &recovery->parameters[key], error))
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
    g_autofree char *name = g_strndup(spec, strcspn(spec, ":"));
    g_autofree char *keys = g_strdup(strchr(spec, ':') ? strchr(spec, ':') + 1 : "");
    size_t index = 0;
    if (!choose_name("recovery", g_strstrip(name), names, COUNT_OF(names), &index, error))
        return false;
    g_strstrip(keys);

    if (index >= KIND_COUNT) {
        index -= KIND_COUNT;
        *recovery = (Recovery){.kind = &LOGNORMAL,
                               .parameters = {exp(FITS[index].mu), FITS[index].sigma},
                               .source = FITS[index].source};
        return !*keys || fail_input(error, "recovery '%.80s' takes no keys; write %s alone", spec,
                                    FITS[index].name);
    }
    *recovery = (Recovery){.kind = DISTRIBUTIONS[index]};
    return read_keys(recovery, keys, error) ||
           fail_input(error, "recovery '%.80s': %s", spec, error->message);
}

void recovery_spell(GString *out, const Recovery *recovery)
{
    const Distribution *kind = recovery->kind;
    g_string_append(out, kind->name);
    for (size_t key = 0; key < key_count(kind); key++)
        g_string_append_printf(out, "%c%s=%.6g%s", key == 0 ? ':' : ',', kind->keys[key].name,
                               recovery->parameters[key], kind->keys[key].is_duration ? "s" : "");
}
