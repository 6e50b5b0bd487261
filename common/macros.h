#ifndef COMMON_MACROS_H
#define COMMON_MACROS_H

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Has the compiler check a printf-style format against its arguments. */
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#endif
