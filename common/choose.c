#include "common/choose.h"

#include "common/units.h"
#include "fib/retry/fibretry.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

bool choose_matches(const char *word, size_t length, const char *name)
{
    return strlen(name) == length && strncasecmp(word, name, length) == 0;
}

bool choose_name(const char *what, const char *word, const char *const *names, size_t count,
                 size_t *index, Error *error)
{
    const char *typed = word + strspn(word, " \t\r\n");
    size_t length = strlen(typed);
    while (length > 0 && isspace((unsigned char)typed[length - 1]))
        length--;
    const char *hint = NULL;
    for (*index = 0; *index < count; ++*index) {
        if (choose_matches(typed, length, names[*index]))
            return true;
        hint = fibretry_suggest(typed, length, names[*index], hint);
    }
    if (hint)
        return fail_input(error, "unknown %s '%.80s'; did you mean %s?", what, word, hint);

    error_set(error, ERROR_INPUT, "unknown %s '%.80s'; choose ", what, word);
    for (size_t i = 0; i < count; i++)
        error_set(error, ERROR_INPUT, "%s%s%s", error->message, list_separator(i, count, " or "),
                  names[i]);
    return false;
}
