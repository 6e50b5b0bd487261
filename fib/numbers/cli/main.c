/* fib: prints one Fibonacci number. */
#include "common/cli/options.h"
#include "common/cli/terminal.h"
#include "common/parallel.h"
#include "common/units.h"
#include "fib/numbers/fib.h"
#include "fib/retry/fibretry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ALGORITHMS = 16, MIB = 1 << 20 };

typedef struct {
    fib_algorithm algorithm;
    uint64_t threads;
    bool hex;
    const char *index; /* as typed */
    int64_t n;
} Request;

static bool option_algorithm(const Option *option, const char *value, Error *error)
{
    const char *names[MOST_ALGORITHMS];
    size_t count = 0;
    for (; count < MOST_ALGORITHMS && fib_algorithm_name((fib_algorithm)count); count++)
        names[count] = fib_algorithm_name((fib_algorithm)count);
    size_t chosen = 0;
    if (!choose_name("algorithm", value, names, count, &chosen, error))
        return false;
    *(fib_algorithm *)option->target = (fib_algorithm)chosen;
    return true;
}

static bool read_index(Request *request, Error *error)
{
    const bool negative = request->index[0] == '-';
    const bool has_sign = negative || request->index[0] == '+';
    const char *digits = request->index + has_sign;
    uint64_t size = 0;
    if (fibretry_read_count(digits, strlen(digits), &size) == NULL && size <= FIB_MAX_INDEX) {
        request->n = negative ? -(int64_t)size : (int64_t)size;
        return true;
    }
    double real = 0;
    if (fibretry_read_real(digits, strlen(digits), &real) == NULL && real > FIB_MAX_INDEX)
        return fail_input(error, "index '%.80s' is too large; the limit is ±%s", request->index,
                          show_number(FIB_MAX_INDEX).text);
    return fail_input(error,
                      "index '%.80s' is not a whole number within ±%s; write it like 48, -8 or 1e6",
                      request->index, show_number(FIB_MAX_INDEX).text);
}

static bool read_request(Request *request, int argc, char **argv, Error *error)
{
    CommandLine line = {
        .usage = "fib [OPTION]... N",
        .summary =
            "Prints the Fibonacci number F(N), where F(0) = 0 and F(1) = 1. N may be negative.",
        .details = "Examples:\n"
                   "  fib 48                          4807526976\n"
                   "  fib -8                          -21\n"
                   "  fib --hex 100                   1333db76a7c594bfc3\n"
                   "  fib --algorithm matrix 1e7      2,089,877 digits",
        .most_operands = 1,
    };
    const Option options[] = {
        {"algorithm", "NAME", "recursive, iterative, memoized, matrix, doubling or auto (default)",
         option_algorithm, &request->algorithm, 0, 0},
        {"threads", "N", "the most threads to use; the answer is the same", option_count,
         &request->threads, 1, MOST_THREADS},
        {"hex", NULL, "print in hexadecimal", option_flag, &request->hex, 0, 0},
    };
    options_add(&line, options, COUNT_OF(options));
    if (!options_parse(&line, argc, argv, error))
        return false;
    if (line.operand_count == 0)
        return fail_input(error, "the index is missing; try 'fib 48' or 'fib --help'");
    request->index = line.operands[0];
    return read_index(request, error);
}

static int base_of(const Request *request)
{
    return request->hex ? 16 : 10;
}

static bool refuse_for_memory(const Request *request, Error *error)
{
    const unsigned threads = 1; /* libfib gives up its other threads before it refuses */
    const uint64_t needed =
        fib_memory_needed(request->algorithm, request->n, base_of(request), threads);
    const uint64_t available = fib_memory_available();
    const bool doubling_fits =
        fib_memory_needed(FIB_DOUBLING, request->n, base_of(request), threads) <= available;
    return fail_input(error, "F(%.80s) needs %s MiB of memory, and the limit here is %s MiB; %s",
                      request->index, show_number(ceil((double)needed / MIB)).text,
                      show_number(floor((double)available / MIB)).text,
                      doubling_fits ? "use --algorithm doubling" : "choose a smaller index");
}

static bool print_term(const Request *request, Error *error)
{
    char *digits = NULL;
    const fib_status status = fib_text(&digits, request->algorithm, request->n, base_of(request),
                                       (unsigned)request->threads);
    if (status == FIB_TOO_LARGE)
        return fail_input(error,
                          "index '%.80s' is too large for the %s algorithm, whose limit is ±%s; "
                          "use --algorithm doubling",
                          request->index, fib_algorithm_name(request->algorithm),
                          show_number((double)fib_max_index(request->algorithm)).text);
    if (status == FIB_NO_MEMORY)
        return refuse_for_memory(request, error);
    if (status != FIB_OK)
        return fail_system(error, "cannot compute F(%.80s): %s", request->index,
                           fib_status_text(status));

    /* The newline takes the terminator's place: the digits may be too many to copy. */
    const size_t length = strlen(digits);
    digits[length] = '\n';
    terminal_write(digits, length + 1);
    free(digits);
    return true;
}

int main(int argc, char **argv)
{
    terminal_start("fib");
    Error error = {0};
    Request request = {.algorithm = FIB_AUTO, .threads = FIB_ALL_THREADS};
    if (read_request(&request, argc, argv, &error))
        print_term(&request, &error);
    return terminal_finish(&error);
}
