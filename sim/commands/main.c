#include "sim/commands/commands.h"

#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "common/report/console.h"

static const struct {
    const char *name;
    Command *run;
    const char *help;
} COMMANDS[] = {
    {"run", command_run, "compare policies for one client, sampled and exact"},
    {"advise", command_advise, "recommend a policy for your outages"},
    {"check", command_check, "review the retry settings in your files"},
    {"explain", command_explain, "say what a policy, or layers of them, can do"},
    {"export", command_export, "print a policy as a real client's settings"},
    {"fleet", command_fleet, "test policies on many clients at once"},
    {"traffic", command_traffic, "test retries, budgets and breakers on steady requests"},
    {"schedule", command_schedule, "list a policy's delays"},
    {"presets", command_presets, "list real libraries' default policies"},
    {"libraries", command_libraries, "show how those defaults fare"},
    {"history", command_history, "show how a file of outages is read, and fit it"},
};

static bool dispatch(int argc, char **argv, Error *error)
{
    const char *names[COUNT_OF(COMMANDS)];
    g_autoptr(GString) summary =
        g_string_new("Simulates retry policies against outages of random length.\n\nCommands:");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        names[i] = COMMANDS[i].name;
        g_string_append_printf(summary, "\n  %-11s %s", COMMANDS[i].name, COMMANDS[i].help);
    }
    CommandLine line = {
        .usage = "fibsim COMMAND [OPTION]...",
        .summary = summary->str,
        .details = "Examples:\n"
                   "  fibsim run\n"
                   "  fibsim run --policy fibonacci:cap=1m --recovery uniform:max=10m\n"
                   "  fibsim schedule exponential:jitter=full\n"
                   "  fibsim run --help",
        .most_operands = SIZE_MAX,
        .operands_end_options = true,
    };
    if (!options_parse(&line, argc, argv, error))
        return false;
    if (line.operand_count == 0)
        return fail_input(error, "no command given; try 'fibsim run', or --help for the others");
    size_t index = 0;
    return choose_name("command", line.operands[0], names, COUNT_OF(names), &index, error) &&
           COMMANDS[index].run((int)line.operand_count, line.operands, error);
}

int main(int argc, char **argv)
{
    console_start("fibsim");
    Error error = {0};
    dispatch(argc, argv, &error);
    return terminal_finish(&error);
}
