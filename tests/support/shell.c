#include "tests/support/shell.h"

#include <criterion/criterion.h>
#include <csv.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_KEPT = 8192 };

static char scratch[] = "/tmp/fibretry test XXXXXX";
static char *kept[MOST_KEPT];
static size_t kept_count;

static const char *keep(const char *bytes, size_t length)
{
    cr_assert_lt(kept_count, MOST_KEPT);
    kept[kept_count] = strndup(bytes, length);
    return kept[kept_count++];
}

void scratch_enter(void)
{
    const char *build = getenv("FIBRETRY_BUILD");
    char source[PATH_MAX];
    char built[PATH_MAX];
    cr_assert(realpath(".", source) && realpath(build ? build : "build", built));
    g_autoptr(GString) path = g_string_new("");
    g_string_append_printf(path, "%s/bin:%s", built, getenv("PATH"));
    setenv("PATH", path->str, 1);
    setenv("SOURCE", source, 1);
    setenv("BUILT", built, 1);
    cr_assert(mkdtemp(scratch) && chdir(scratch) == 0);
    cr_assert(g_mkdir_with_parents("work", 0777) == 0);
}

static int run_bash(const char *command, bool is_strict)
{
    const pid_t child = fork();
    cr_assert_geq(child, 0);
    if (child == 0) {
        const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(open("out", flags, 0600), STDOUT_FILENO);
        dup2(open("err", flags, 0600), STDERR_FILENO);
        for (int number = 1; number < NSIG; number++)
            signal(number, SIG_DFL);
        if (chdir("work") != 0)
            _exit(127);
        if (is_strict)
            execlp("bash", "bash", "-euo", "pipefail", "-O", "inherit_errexit", "-c", command,
                   (char *)NULL);
        else
            execlp("bash", "bash", "-c", command, (char *)NULL);
        _exit(127);
    }
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void scratch_leave(void)
{
    setenv("SCRATCH", scratch, 1);
    run_bash("chmod -R u+rwx \"$SCRATCH\"; rm -rf \"$SCRATCH\"", false);
    while (kept_count > 0)
        free(kept[--kept_count]);
}

static const char *keep_file(const char *name)
{
    g_autofree char *contents = NULL;
    gsize length = 0;
    cr_assert(g_file_get_contents(name, &contents, &length, NULL));
    return keep(contents, length);
}

__attribute__((format(printf, 1, 0))) static Outcome run(const char *format, va_list arguments,
                                                         bool must_succeed)
{
    g_autoptr(GString) command = g_string_new("");
    g_string_append_vprintf(command, format, arguments);
    Outcome outcome = {.status = run_bash(command->str, must_succeed)};
    outcome.out = keep_file("out");
    outcome.err = keep_file("err");
    cr_assert(!must_succeed || outcome.status == 0, "%s\nexited %d: %s", command->str,
              outcome.status, outcome.err);
    return outcome;
}

Outcome shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const Outcome outcome = run(format, arguments, false);
    va_end(arguments);
    return outcome;
}

const char *shell_ok(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const Outcome outcome = run(format, arguments, true);
    va_end(arguments);
    return outcome.out;
}

void assert_contains(const char *text, const char *words)
{
    cr_assert_not_null(strstr(text, words), "no \"%s\" in:\n%.3000s", words, text);
}

void assert_lacks(const char *text, const char *words)
{
    cr_assert_str_not_empty(text, "nothing to search for \"%s\"", words);
    cr_assert_null(strstr(text, words), "\"%s\" in:\n%.3000s", words, text);
}

void assert_refused(const char *command, int status, const char *words)
{
    const Outcome outcome = shell("%s", command);
    cr_assert_eq(outcome.status, status, "%s\nexited %d: %s", command, outcome.status, outcome.err);
    cr_assert_str_empty(outcome.out, "%s\nprinted %s", command, outcome.out);
    const char *newline = strchr(outcome.err, '\n');
    cr_assert(newline && !newline[1], "%s\nsaid other than one line: %s", command, outcome.err);
    assert_contains(outcome.err, words);
}

typedef struct {
    const char *wanted_name;
    size_t wanted_row, wanted_column;
    size_t row, column;
    const char *found;
} Search;

static void on_cell(void *bytes, size_t length, void *context)
{
    Search *search = context;
    const char *cell = length > 0 ? bytes : "";
    if (search->row == 0 && strlen(search->wanted_name) == length &&
        memcmp(cell, search->wanted_name, length) == 0)
        search->wanted_column = search->column;
    if (search->row == search->wanted_row && search->column == search->wanted_column)
        search->found = keep(cell, length);
    search->column++;
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    Search *search = context;
    search->row++;
    search->column = 0;
}

static Search search_csv(const char *csv, size_t row, const char *column)
{
    Search search = {.wanted_name = column, .wanted_row = row + 1, .wanted_column = SIZE_MAX};
    struct csv_parser parser;
    cr_assert_eq(csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI), 0);
    cr_assert_eq(csv_parse(&parser, csv, strlen(csv), on_cell, on_row, &search), strlen(csv));
    cr_assert_eq(csv_fini(&parser, on_cell, on_row, &search), 0);
    csv_free(&parser);
    return search;
}

const char *csv_cell(const char *csv, size_t row, const char *column)
{
    const char *found = search_csv(csv, row, column).found;
    cr_assert_not_null(found, "no %s in row %zu of:\n%.3000s", column, row, csv);
    return found;
}

double csv_number(const char *csv, size_t row, const char *column)
{
    const char *cell = csv_cell(csv, row, column);
    char *end = NULL;
    const double number = strtod(cell, &end);
    cr_assert(*cell && !*end, "%s in row %zu is \"%s\", not a number", column, row, cell);
    return number;
}

size_t csv_rows(const char *csv)
{
    return search_csv(csv, 0, "no such column").row - 1;
}
