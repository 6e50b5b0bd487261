/* Runs the built programs as a user would, in a scratch folder that is removed afterwards. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include "common/error.h"

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int status;      /* 128 + the signal, if one ended it */
    const char *out; /* these two last until the test ends */
    const char *err;
} Outcome;

/* For TestSuite(name, .init = scratch_enter, .fini = scratch_leave). */
void scratch_enter(void);
void scratch_leave(void);

/* Runs a bash command with the programs on PATH, and the checkout in $SOURCE. */
PRINTF_LIKE(1) Outcome shell(const char *format, ...);

/*
 * Runs it and asserts that every step succeeds, on both sides of a `;` or a `|`. Returns what it
 * printed. Bash still overlooks a failure after `!`, in a `$(...)` that is an argument, and in an
 * `a && b` that is not last: use assert_lacks(), or a call of its own.
 */
PRINTF_LIKE(1) const char *shell_ok(const char *format, ...);

/* Asserts this status, nothing on stdout, and one line on stderr that holds `words`. */
void assert_refused(const char *command, int status, const char *words);

void assert_contains(const char *text, const char *words);

/* Fails on empty text too, which would lack anything. */
void assert_lacks(const char *text, const char *words);

/* The cell of CSV text under a header; row 0 is the first after the header. */
const char *csv_cell(const char *csv, size_t row, const char *column);
double csv_number(const char *csv, size_t row, const char *column);
size_t csv_rows(const char *csv);

/* AddressSanitizer reserves terabytes of address space, so it cannot run under `ulimit -v`. */
#ifdef __SANITIZE_ADDRESS__
#define MEMORY_CAN_BE_CAPPED false
#else
#define MEMORY_CAN_BE_CAPPED true
#endif

#endif
