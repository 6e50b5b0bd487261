/* What the fuzz targets share. Each .c file here is one target; `make fuzz` runs them. */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "common/error.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Unlike assert, no flag turns it off. */
#define REQUIRE(condition) ((condition) ? (void)0 : broken(__FILE__, __LINE__, #condition))

static inline _Noreturn void broken(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: broken invariant: %s\n", file, line, condition);
    abort();
}

/* A copy to free, with no spare byte after its terminator, so that any overrun is caught. */
static inline char *string_of(const uint8_t *data, size_t size)
{
    char *string = strndup((const char *)data, size);
    REQUIRE(string);
    return string;
}

/* A refusal blames the input, and says why. */
static inline void require_refusal(const Error *error)
{
    REQUIRE(error->kind == ERROR_INPUT);
    REQUIRE(error->message[0] != '\0');
}

#endif
