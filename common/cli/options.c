#include "common/cli/options.h"

#include "fib/retry/fibretry.h"

#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 28 };

void options_add(CommandLine *line, const Option *options, size_t count)
{
    for (size_t i = 0; i < count; i++, line->option_count++)
        if (line->option_count < MOST_OPTIONS)
            line->options[line->option_count] = options[i];
}

static void print_option(const char *name, const char *placeholder, const char *help)
{
    const int used = printf("  --%s %s", name, placeholder ? placeholder : "");
    printf("%*s%s\n", used < HELP_COLUMN - 2 ? HELP_COLUMN - used : 2, "", help);
}

static void print_help(const CommandLine *line)
{
    printf("Usage: %s\n\n%s\n\nOptions:\n", line->usage, line->summary);
    for (size_t i = 0; i < line->option_count; i++)
        print_option(line->options[i].name, line->options[i].placeholder, line->options[i].help);
    print_option("help", NULL, "show this text");
    print_option("version", NULL, "show the version");
    if (line->details)
        printf("\n%s\n", line->details);
}

static const Option *find_option(const CommandLine *line, const char *word, Error *error)
{
    const size_t dashes = strspn(word, "-");
    const char *name = word + dashes;
    const size_t length = strcspn(name, "=");
    const char *hint = NULL;
    for (size_t i = 0; i < line->option_count; i++) {
        if (dashes == 2 && choose_matches(name, length, line->options[i].name))
            return &line->options[i];
        hint = fibretry_suggest(name, length, line->options[i].name, hint);
    }
    hint = fibretry_suggest(name, length, "help", hint);
    hint = fibretry_suggest(name, length, "version", hint);
    if (hint)
        error_set(error, ERROR_INPUT, "unknown option '%.80s'; did you mean --%s?", word, hint);
    else
        error_set(error, ERROR_INPUT, "unknown option '%.80s'; --help lists the options", word);
    return NULL;
}

/* Reads the option at argv[*index], and moves the index past a value that stands apart. */
static bool read_option(const CommandLine *line, int argc, char **argv, int *index, Error *error)
{
    const Option *option = find_option(line, argv[*index], error);
    if (!option)
        return false;
    const char *equals = strchr(argv[*index], '=');
    if (!option->placeholder)
        return equals ? fail_input(error, "--%s takes no value; leave it out", option->name)
                      : option->read(option, NULL, error);
    if (equals)
        return option->read(option, equals + 1, error);
    if (*index + 1 == argc || strncmp(argv[*index + 1], "--", 2) == 0)
        return fail_input(error, "--%s needs a value: --%s %s", option->name, option->name,
                          option->placeholder);
    return option->read(option, argv[++*index], error);
}

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0' && (word[1] < '0' || word[1] > '9');
}

bool options_parse(CommandLine *line, int argc, char **argv, Error *error)
{
    if (line->option_count > MOST_OPTIONS)
        return fail_system(error, "this command has too many options; raise MOST_OPTIONS");
    line->operands = argv + 1;
    line->operand_count = 0;
    bool options_ended = false;
    for (int i = 1; i < argc; i++) {
        char *word = argv[i];
        if (options_ended || !is_option(word)) {
            if (line->operand_count == line->most_operands)
                return fail_input(error, "unexpected argument '%.80s'; usage: %s", word,
                                  line->usage);
            line->operands[line->operand_count++] = word;
            options_ended |= line->operands_end_options;
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_help(line);
            return false;
        } else if (strcmp(word, "--version") == 0) {
            printf("%.*s %s\n", (int)strcspn(line->usage, " "), line->usage, PROJECT_VERSION);
            return false;
        } else if (!read_option(line, argc, argv, &i, error)) {
            return false;
        }
    }
    line->operands[line->operand_count] = NULL;
    return true;
}
