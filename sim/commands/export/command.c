#include "sim/commands/commands.h"

#include "common/report/console.h"
#include "sim/commands/call_words.h"
#include "sim/commands/study.h"
#include "sim/targets/reading/files.h"

static void add_behaviour(GString *out, const char *subject, const Export *export)
{
    g_string_append_printf(out, "%s ", subject);
    words_of_schedule(out, &export->policy, export->attempt_time);
    g_string_append(out, ".\n");
}

static bool choose_policy(const Target *target, Export *export, bool may_differ, GString *remarks,
                          Error *error)
{
    g_autoptr(GString) why = g_string_new("");
    g_autoptr(GString) spec = g_string_new("");
    const Export asked = *export;
    bool ok = target_can_run(target, export, why);
    const bool has_nearest = !ok && target_nearest(target, export);
    policy_spell(spec, &export->policy);
    if (has_nearest && may_differ) {
        g_string_append_printf(remarks, "%s cannot run this policy: %s.\nNearest: %s\n",
                               target->name, why->str, spec->str);
        add_behaviour(remarks, "Yours", &asked);
        add_behaviour(remarks, "The nearest", export);
        ok = true;
    } else if (!ok) {
        error_set(error, ERROR_INPUT, "%s cannot run this policy: %s. %s%.300s", target->name,
                  why->str,
                  has_nearest ? "--nearest gives " : "Try 'fibsim advise --for' with this target",
                  has_nearest ? spec->str : "");
    }
    return ok;
}

bool command_export(int argc, char **argv, Error *error)
{
    const char *name = NULL;
    bool may_differ = false;
    Export export = {.may_need_newest = true};
    CommandLine line = {
        .usage = "fibsim export SPEC --to TARGET [OPTION]...",
        .summary = "Prints a policy as the settings of a real client. If the client cannot run it "
                   "exactly,\n"
                   "or could repeat a call that is not safe to repeat, it says why and exits 2.",
        .details = "Targets:\n  " TARGET_NAMES ".\n\n" POLICY_HELP "\nExamples:\n"
                   "  fibsim export fibonacci:cap=1m,jitter=full,retries=8 --to tenacity > "
                   "retry_policy.py\n"
                   "  fibsim export grpc-retry:max-time=10s --to grpc --method shop.Stock/Count",
        .most_operands = 1,
        .options = {{"to", "TARGET", "the client", option_text, &name, 0, 0},
                    {"nearest", NULL, "take the closest policy that it can run", option_flag,
                     &may_differ, 0, 0},
                    {"attempt-time", "D", "the timeout of one attempt", option_duration,
                     &export.attempt_time, 0, 1e9},
                    {"max-time", "D", "that the whole call must keep within", option_duration,
                     &export.max_time, 1e-9, 1e9}},
        .option_count = 4,
    };
    safety_add_options(&line, &export.safety);
    if (!options_parse(&line, argc, argv, error))
        return false;
    if (line.operand_count == 0 || !name)
        return fail_input(error,
                          "no %s given; try 'fibsim export exponential:retries=5 --to tenacity'",
                          name ? "policy" : "target");
    const Target *target = NULL;
    Policy policy;
    if (!target_choose(&target, name, error) || !safety_check(&export.safety, target, error) ||
        !policy_read(&policy, line.operands[0], error))
        return false;
    export.policy = policy.rule;
    g_autoptr(GString) settings = g_string_new("");
    g_autoptr(GString) remarks = g_string_new("");
    const bool ok = choose_policy(target, &export, may_differ, remarks, error);
    if (ok) {
        target_write(target, &export, settings, remarks);
        console_text(settings);
        findings_note_lines(remarks);
    }
    policy_free(&policy);
    return ok;
}
