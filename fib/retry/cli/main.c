/* fibretry: runs a command until it succeeds, or a policy gives up. This reads its arguments. */
#include "common/cli/options.h"
#include "common/cli/policy_help.h"
#include "common/cli/terminal.h"
#include "fib/retry/cli/loop.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char details[] = POLICY_HELP_FOR_ONE_CALL
    "\n"
    "The status is the command's last: 128 + N after signal N, 126 or 127 if it\n"
    "cannot start, and 124 after a timeout. Bad usage is 2, and a failure of its own is\n"
    "1. The command sees its attempt's number, from 1, in FIBRETRY_ATTEMPT.\n"
    "\n"
    "Examples:\n"
    "  fibretry --timeout 1m --max-time 5m -- git fetch\n"
    "  fibretry -- curl -fsS localhost:8080 > page";

/* Adds a list such as 1,7,64-78 to the target's Codes. */
static bool option_codes(const Option *option, const char *value, Error *error)
{
    Codes *codes = option->target;
    codes->is_given = true;
    for (const char *item = value;; item++) {
        const size_t length = strcspn(item, ",");
        const size_t dash = strcspn(item, ",-");
        const size_t second = dash < length ? dash + 1 : 0;
        uint64_t first = 0;
        uint64_t last = 0;
        if (fibretry_read_count(item, dash, &first) ||
            fibretry_read_count(item + second, length - second, &last) || first == 0 ||
            last < first || last > LAST_CODE)
            return fail_input(error,
                              "--%s '%.80s' is not a list of statuses from 1 to %d and rising "
                              "ranges; write it like 1,7,64-78",
                              option->name, value, LAST_CODE);
        for (uint64_t code = first; code <= last; code++)
            codes->listed[code] = true;
        item += length;
        if (*item == '\0')
            return true;
    }
}

static bool compile(regex_t *pattern, const char *text, Error *error)
{
    const int problem = regcomp(pattern, text, REG_EXTENDED | REG_NEWLINE | REG_NOSUB);
    char cause[128] = "";
    if (problem)
        regerror(problem, pattern, cause, sizeof cause);
    return !problem || fail_input(error,
                                  "--on-output '%.80s' is not a POSIX extended regular expression: "
                                  "%s; put \\ before a character that is meant as it is",
                                  text, cause);
}

static void warn_of_zero_delays(const fibretry_policy *policy)
{
    const bool is_meant_to_grow =
        policy->family != FIBRETRY_FIXED && policy->family != FIBRETRY_LIST;
    if (fibretry_delay_window(policy, UINT64_MAX).high_ns == 0 &&
        (is_meant_to_grow || policy->retries == FIBRETRY_UNLIMITED))
        terminal_note("warning: a delay of zero never grows, so this may make hundreds of calls a "
                      "second; give it a base such as 100ms");
}

static bool read_policy(fibretry_policy *policy, const char *spec, Error *error)
{
    const size_t capacity = fibretry_storage_needed(spec);
    int64_t *delays = capacity > 0 ? calloc(capacity, sizeof *delays) : NULL; /* kept until exit */
    if (capacity > 0 && !delays)
        return fail_memory(error);
    fibretry_error problem;
    if (fibretry_policy_parse(policy, spec, delays, capacity, &problem) != FIBRETRY_OK)
        return fail_input(error, "policy '%.80s': %s", spec, problem.message);
    return (policy->budget == FIBRETRY_BUDGET_NONE && policy->breaker_percent == 0) ||
           fail_input(error,
                      "policy '%.80s': a budget or a breaker is shared by many calls, and "
                      "fibretry makes one; remove those keys",
                      spec);
}

static bool read_request(RetryLoop *loop, int argc, char **argv, Error *error)
{
    static regex_t pattern;
    Streams *streams = &loop->streams;
    double timeout = 0;
    double max_time = 0;
    const char *spec = NULL;
    const char *retries = NULL;
    const char *on_output = NULL;
    loop->seed = fibretry_random_seed();
    const Option options[] = {
        {"policy", "SPEC", "when to retry (default: " FIBRETRY_DEFAULT_SPEC ")", option_text, &spec,
         0, 0},
        {"retries", "N", "in place of the policy's retries=", option_text, &retries, 0, 0},
        {"timeout", "D", "end an attempt, and all that it started, after this", option_duration,
         &timeout, 1e-9, 9e9},
        {"max-time", "D", "likewise for the whole run", option_duration, &max_time, 1e-9, 9e9},
        {"stream", NULL, "pass every attempt's stdout on as it comes", option_flag,
         &streams->must_stream, 0, 0},
        {"hold-output", NULL, "hold stdout wherever it goes; earlier attempts' goes to stderr",
         option_flag, &streams->must_hold, 0, 0},
        {"seed", "N", "fix the jitter (default: random)", option_count, &loop->seed, 0, 0},
        {"on", "CODES", "retry only these statuses, like 1,7,64-78", option_codes, &loop->on, 0, 0},
        {"not-on", "CODES", "or: retry all but these", option_codes, &loop->not_on, 0, 0},
        {"on-output", "REGEX", "retry only if the output matches", option_text, &on_output, 0, 0},
        {"quiet", NULL, "do not report failed attempts", option_flag, &streams->quiet, 0, 0},
    };
    CommandLine line = {
        .usage = "fibretry [OPTION]... -- COMMAND [ARG]...",
        .summary =
            "Runs a command, without a shell, until it exits 0 or the policy gives up.\n"
            "Every attempt gets the same input. A pipe or file gets only the last one's stdout.",
        .details = details,
        .most_operands = SIZE_MAX,
        .operands_end_options = true,
    };
    options_add(&line, options, COUNT_OF(options));
    if (!options_parse(&line, argc, argv, error) ||
        !read_policy(&loop->policy, spec ? spec : FIBRETRY_DEFAULT_SPEC, error))
        return false;
    if (line.operand_count == 0)
        return fail_input(error, "the command is missing; try 'fibretry -- git fetch' or --help");
    if (loop->on.is_given && loop->not_on.is_given)
        return fail_input(error, "--on and --not-on conflict; keep one");
    if (streams->must_stream && streams->must_hold)
        return fail_input(error, "--stream and --hold-output conflict; keep one");
    if (on_output && !compile(&pattern, on_output, error))
        return false;
    streams->pattern = on_output ? &pattern : NULL;
    loop->command = line.operands;
    if (timeout > 0)
        loop->policy.timeout_ns = (int64_t)(timeout * FIBRETRY_SECOND);
    if (max_time > 0)
        loop->policy.max_time_ns = (int64_t)(max_time * FIBRETRY_SECOND);
    if (!spec && max_time > 0)
        loop->policy.retries = FIBRETRY_UNLIMITED;
    if (retries && !option_count(&(Option){.name = "retries", .target = &loop->policy.retries},
                                 retries, error))
        return false;
    warn_of_zero_delays(&loop->policy);
    return true;
}

/* Otherwise a file of ours could become a closed stream. The command still finds it closed. */
static void reserve_standard_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY | O_CLOEXEC);
}

int main(int argc, char **argv)
{
    static RetryLoop loop;
    Signals *signals = &loop.streams.signals;
    Error error = {0};
    reserve_standard_streams();
    const bool is_watching = signals_watch(signals, &error);
    terminal_start("fibretry");
    if (!is_watching || !read_request(&loop, argc, argv, &error) || !retry_loop_run(&loop, &error))
        return terminal_finish(&error);
    if (signals->stop && (loop.streams.is_cut_short || loop.ending.signal == signals->stop))
        return signals_die_of(signals->stop);
    return loop.ending.status;
}
