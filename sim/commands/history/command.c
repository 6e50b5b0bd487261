#include "sim/commands/commands.h"

#include "sim/commands/history/options.h"
#include "sim/commands/history/report.h"

static bool examine(Request *request, const char *path, Error *error)
{
    History history;
    if (!history_read(&history, path, &request->history_options, error))
        return false;
    request_note_input(request, "history", path);
    FittedHistory fitted = {.path = path, .inputs = request->inputs->str, .history = &history};
    if (request->csv)
        history_note(path, &history);
    else
        fitted.fit_count = fit_all(history.durations, history.count, fitted.fits);
    const bool ok =
        study_conduct(&(Study){"history-summary.csv", history_find, NULL, history_illustrate, NULL},
                      &fitted, request, error);
    history_free(&history);
    return ok;
}

bool command_history(int argc, char **argv, Error *error)
{
    Request request = {.out = "results/history"};
    CommandLine line = {
        .usage = "fibsim history [OPTION]... FILE",
        .summary = "Shows how a table of outages is read, fits distributions to it, and writes a\n"
                   "report to results/history. FILE needs a column of durations, a start and an\n"
                   "end, or each probe's time and state; - is standard input. The options settle\n"
                   "what the file leaves open.",
        .details = "Examples:\n"
                   "  fibsim history incidents.csv\n"
                   "  fibsim history incidents.csv --where impact=major --csv\n"
                   "  fibsim history probes.log --time-zone Europe/Paris\n"
                   "  fibsim history export.csv --duration-column 'Down Time' --unit m",
        .most_operands = 1,
    };
    const bool ok =
        request_parse(&request, &line, WITH_REPORT | WITH_HISTORY_OPTIONS, argc, argv, error) &&
        (line.operand_count == 1 ||
         fail_input(error, "no file given; try 'fibsim history incidents.csv'")) &&
        examine(&request, line.operands[0], error);
    request_free(&request);
    return ok;
}
