#include "fib/retry/cli/codes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Reads a status and the spaces around it. 0 if there is none in range. */
static long read_code(const char **cursor)
{
    const char *digits = *cursor + strspn(*cursor, " ");
    if (!isdigit((unsigned char)*digits))
        return 0;
    char *end = NULL;
    const long code = strtol(digits, &end, 10);
    *cursor = end + strspn(end, " ");
    return code <= LAST_CODE ? code : 0;
}

bool option_codes(const Option *option, const char *value, Error *error)
{
    Codes *codes = option->target;
    codes->is_given = true;
    for (const char *cursor = value;; cursor++) {
        const long first = read_code(&cursor);
        long last = first;
        if (*cursor == '-') {
            cursor++;
            last = read_code(&cursor);
        }
        if (first == 0 || last < first || (*cursor != ',' && *cursor != '\0'))
            return fail_input(error,
                              "--%s '%.80s' is not a list of statuses from 1 to %d and rising "
                              "ranges; write it like 1,7,64-78",
                              option->name, value, LAST_CODE);
        for (long code = first; code <= last; code++)
            codes->listed[code] = true;
        if (*cursor == '\0')
            return true;
    }
}
