#include "sim/commands/next_command.h"

#include "common/report/quote.h"
#include "common/units.h"
#include "sim/fleet/model.h"
#include "sim/model/walk.h"

#include <math.h>

void suggest_fleet(GString *out, const Policy *policy, const char *inputs)
{
    g_string_append_printf(out, "  fibsim fleet%s --policy ", inputs);
    quote_shell(out, policy->spec);
    if (!policy_is_random(&policy->rule)) {
        fibretry_policy jittered = policy->rule;
        jittered.jitter = FIBRETRY_JITTER_FULL;
        g_string_append(out, " --policy ");
        policy_spell(out, &jittered);
    }
    /* Time for a few delays, so that sleeping clients are not taken for lost ones. */
    const double retries = walk_retries_within(&policy->rule, 0, USUAL_SERVICE.horizon);
    const int64_t delay_ns =
        fibretry_delay_window(&policy->rule, (uint64_t)fmin(retries, 1e18)).high_ns;
    const double hours = ceil(4 * (double)delay_ns / NS_PER_SECOND / 3600);
    if (4 * (double)delay_ns / NS_PER_SECOND > USUAL_SERVICE.horizon)
        g_string_append_printf(out, " --horizon %.0fh", fmin(hours, 24));
    g_string_append(out, "\n");
}
