/* fibretry: runs a command until it succeeds, or a policy gives up. */
#include "common/cli/policy_help.h"
#include "common/cli/terminal.h"
#include "fib/retry/cli/loop.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static const char details[] = POLICY_HELP
    "\n"
    "The status is the command's last: 128 + N after signal N, 126 or 127 if it\n"
    "cannot start, and 124 after a timeout. Bad usage is 2, and a failure of its own is\n"
    "1. The command sees its attempt's number, from 1, in FIBRETRY_ATTEMPT.\n"
    "\n"
    "Examples:\n"
    "  fibretry --policy fibonacci:jitter=equal --timeout 1m --max-time 5m -- git fetch\n"
    "  fibretry --policy exponential:jitter=equal --retries 5 --timeout 10s --hold-output \\\n"
    "      --on-output 'curl: \\((7|28|52|56)\\)|error: (429|5..)' -- curl -fsS localhost:8080";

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

typedef struct {
    fibretry_policy rule;
    int64_t *storage;
} Policy;

static bool policy_parse(Policy *policy, const char *spec, Error *error)
{
    const size_t capacity = fibretry_storage_needed(spec);
    policy->storage = calloc(capacity + 1, sizeof *policy->storage);
    if (!policy->storage)
        return fail_memory(error);
    fibretry_error problem;
    return !fibretry_policy_parse(&policy->rule, spec, policy->storage, capacity, &problem) ||
           fail_input(error, "policy '%.80s': %s", spec, problem.message);
}

static bool read_request(RetryLoop *loop, Policy *policy, regex_t *pattern, int argc, char **argv,
                         Error *error)
{
    const char *spec = "fibonacci";
    const char *retries = NULL;
    const char *on_output = NULL;
    uint64_t seed = fibretry_random_seed();
    const Option options[] = {
        {"policy", "SPEC", "when to retry (default: fibonacci)", option_text, &spec, 0, 0},
        {"retries", "N", "in place of the policy's retries=", option_text, &retries, 0, 0},
        {"timeout", "D", "end an attempt, and all that it started, after this", option_duration,
         &loop->timeout, 1e-9, 9e9},
        {"max-time", "D", "likewise for the whole run", option_duration, &loop->max_time, 1e-9,
         9e9},
        {"hold-output", NULL, "give stdout only the last attempt's output", option_flag,
         &loop->runner.holds_output, 0, 0},
        {"seed", "N", "fix the jitter (default: random)", option_count, &seed, 0, 0},
        {"on", "CODES", "retry only these statuses, like 1,7,64-78", option_codes, &loop->on, 0, 0},
        {"not-on", "CODES", "or: retry all but these", option_codes, &loop->not_on, 0, 0},
        {"on-output", "REGEX", "retry only if stdout or stderr matches", option_text, &on_output, 0,
         0},
        {"quiet", NULL, "do not report failed attempts", option_flag, &loop->quiet, 0, 0},
    };
    CommandLine line = {
        .usage = "fibretry [OPTION]... -- COMMAND [ARG]...",
        .summary = "Runs a command, without a shell, until it exits 0 or the policy gives up.\n"
                   "Every attempt gets the same piped input.",
        .details = details,
        .most_operands = SIZE_MAX,
        .operands_end_options = true,
    };
    options_add(&line, options, COUNT_OF(options));
    if (!options_parse(&line, argc, argv, error) || !policy_parse(policy, spec, error))
        return false;
    if (line.operand_count == 0)
        return fail_input(error, "the command is missing; try 'fibretry -- git fetch' or --help");
    if (loop->on.is_given && loop->not_on.is_given)
        return fail_input(error, "--on and --not-on conflict; keep one");
    if (on_output && !compile(pattern, on_output, error))
        return false;
    loop->runner.pattern = on_output ? pattern : NULL;
    loop->runner.command = line.operands;
    if (retries && !option_count(&(Option){.name = "retries", .target = &policy->rule.retries},
                                 retries, error))
        return false;
    warn_of_zero_delays(&policy->rule);
    return fibretry_backoff_init(&loop->backoff, &policy->rule, seed) == FIBRETRY_OK ||
           fail_input(error, "policy '%.80s' is not valid; --help gives the grammar", spec);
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
    Signals signals = signals_inherited();
    terminal_start("fibretry");
    reserve_standard_streams();

    Error error = {0};
    Policy policy = {0};
    regex_t pattern;
    RetryLoop loop = {.runner.signals = &signals};
    Ending last = {0};
    const bool ran = read_request(&loop, &policy, &pattern, argc, argv, &error) &&
                     signals_watch(&signals, &error) && retry_loop_run(&loop, &last, &error);
    free(policy.storage);
    if (loop.runner.pattern)
        regfree(&pattern);
    if (!ran)
        return terminal_finish(&error);
    if (signals.stop && last.signal == signals.stop)
        signals_die_of(signals.stop);
    return last.status;
}
