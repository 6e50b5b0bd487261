/* Command lines. A program lists its options once; the list drives parsing, errors and --help. */
#ifndef COMMON_CLI_OPTIONS_H
#define COMMON_CLI_OPTIONS_H

#include "common/choose.h"
#include "common/error.h"

#include <stdint.h>

typedef struct Option Option;

/* Stores `value` (NULL for a flag) at option->target, or says why not. */
typedef bool OptionReader(const Option *option, const char *value, Error *error);

struct Option {
    const char *name;        /* without the dashes */
    const char *placeholder; /* "DIR"; NULL for a flag */
    const char *help;
    OptionReader *read;
    void *target;
    double min, max; /* the range of a number, both ends included; a max of 0 means none */
};

OptionReader option_flag;     /* bool */
OptionReader option_text;     /* const char *, not empty */
OptionReader option_count;    /* uint64_t */
OptionReader option_real;     /* double, finite and not negative */
OptionReader option_share;    /* double, from "2%" or "0.02" */
OptionReader option_load;     /* double, from "0.8", "80%" or "1.5" */
OptionReader option_duration; /* double, in seconds */
OptionReader option_rate;     /* double, a second, from "500", "500/m" or "500/h" */

enum { MOST_OPTIONS = 128 };

typedef struct {
    const char *usage;   /* "fib [OPTION]... N" */
    const char *summary; /* printed as it is, above the options */
    const char *details; /* likewise, below them: examples and grammar */
    size_t most_operands;
    bool operands_end_options; /* for a program that runs another: the rest is that one's */
    Option options[MOST_OPTIONS];
    size_t option_count;

    /* Set by options_parse. */
    char **operands; /* NULL-terminated */
    size_t operand_count;
} CommandLine;

/* Past MOST_OPTIONS in all, options_parse fails, so that no option goes missing unnoticed. */
void options_add(CommandLine *line, const Option *options, size_t count);

/*
 * Reads argv[1...], reordering it so that the operands come first. Takes --name VALUE and
 * --name=VALUE; "-" and "-8" are operands. False means stop: with error->kind still ERROR_NONE if
 * --help or --version was answered.
 */
bool options_parse(CommandLine *line, int argc, char **argv, Error *error);

#endif
