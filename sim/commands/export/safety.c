#include "sim/commands/commands.h"

#include <string.h>

static bool option_method(const Option *option, const char *value, Error *error)
{
    Safety *safety = option->target;
    const char *method = value + (value[0] == '/'); /* as logs show it */
    if (!g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_.]*(/[A-Za-z0-9_]+)?\\z", method, G_REGEX_RAW,
                              0))
        return fail_input(error,
                          "--method '%.200s' is no gRPC method; give one such as "
                          "shop.Stock/Count, or a whole service such as shop.Stock",
                          value);
    for (size_t i = 0; i < safety->method_count; i++)
        if (strcmp(safety->methods[i], method) == 0)
            return true; /* gRPC rejects a config that names one twice */
    if (safety->method_count == MOST_METHODS)
        return fail_input(error, "more than %d methods given; name whole services", MOST_METHODS);
    safety->methods[safety->method_count++] = method;
    return true;
}

void safety_add_options(CommandLine *line, Safety *safety)
{
    const Option options[] = {
        {"idempotent", NULL, "a call that may have been carried out is safe to repeat", option_flag,
         &safety->is_idempotent, 0, 0},
        {"method", "SERVICE/METHOD", "a gRPC method that may be retried; repeat it", option_method,
         safety, 0, 0}};
    options_add(line, options, COUNT_OF(options));
}

bool safety_check(const Safety *safety, const Target *target, Error *error)
{
    if (safety->method_count > 0)
        return (target && target->takes_methods) ||
               fail_input(error, "--method %.200s is only for the target grpc; leave it out",
                          safety->methods[0]);
    return !target || !target->hazard || safety->is_idempotent ||
           fail_input(error, "%s %s", target->name, target->hazard);
}
