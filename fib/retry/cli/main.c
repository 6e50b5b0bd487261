/* fibretry: runs a command until it succeeds, or a policy gives up. */
#include "common/cli/terminal.h"
#include "common/policy.h"
#include "fib/retry/cli/loop.h"

#include <fcntl.h>
#include <unistd.h>

static const char details[] =
    POLICY_HELP "\n"
                "The status is the command's last: 128 + N after signal N, and 126 or 127 if it\n"
                "cannot start. Bad usage is 2, and a failure of its own is 1.\n"
                "\n"
                "Examples:\n"
                "  fibretry -- git fetch\n"
                "  fibretry --policy fibonacci:jitter=full,deadline=5m -- pg_isready\n"
                "  fibretry --on 7,28 --policy exponential:retries=5 -- curl -fsS localhost:8080";

static bool read_request(RetryLoop *loop, Policy *policy, int argc, char **argv, Error *error)
{
    const char *spec = "fibonacci";
    uint64_t seed = fibretry_random_seed();
    const Option options[] = {
        {"policy", "SPEC", "when to retry (default: fibonacci)", option_text, &spec, 0, 0},
        {"seed", "N", "fix the jitter (default: random)", option_count, &seed, 0, 0},
        {"on", "CODES", "retry only these statuses, like 1,7,64-78", option_codes, &loop->codes, 0,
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
    loop->command = line.operands;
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
    RetryLoop loop = {0};
    Ending last = {0};
    const bool ran = read_request(&loop, &policy, argc, argv, &error) &&
                     signals_watch(&signals, &error) &&
                     retry_loop_run(&loop, &signals, &last, &error);
    policy_free(&policy);
    if (!ran)
        return terminal_finish(&error);
    if (signals.stop && last.signal == signals.stop)
        signals_die_of(signals.stop);
    return last.status;
}
