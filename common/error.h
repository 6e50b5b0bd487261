/* How a failure travels to main: fallible functions return false and describe it in an Error. */
#ifndef COMMON_ERROR_H
#define COMMON_ERROR_H

#include <stdbool.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Has the compiler check a printf-style format against its arguments. */
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* The values are the programs' exit statuses. */
typedef enum { ERROR_NONE = 0, ERROR_SYSTEM = 1, ERROR_INPUT = 2 } ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[1024]; /* names the value, the cause and the remedy */
} Error;

/* The arguments may include the message that is being replaced. */
PRINTF_LIKE(3) void error_set(Error *error, ErrorKind kind, const char *format, ...);

#define OUT_OF_MEMORY "out of memory; free some, or ask for a smaller job"

/* Each is false, so that a caller can write `return fail_input(error, ...);`. */
#define fail_input(error, ...) (error_set(error, ERROR_INPUT, __VA_ARGS__), false)
#define fail_system(error, ...) (error_set(error, ERROR_SYSTEM, __VA_ARGS__), false)
#define fail_memory(error) fail_system(error, OUT_OF_MEMORY)

#endif
