#include "common/choose.h"

#include "common/span.h"
#include "common/text.h"
#include "fib/retry/fibretry.h"

bool choose_name(const char *what, const char *word, const char *const *names, size_t count,
                 size_t *index, Error *error)
{
    const Span typed = span_trim(span_of(word));
    const char *hint = NULL;
    for (*index = 0; *index < count; ++*index) {
        if (span_equal(typed, span_of(names[*index])))
            return true;
        hint = fibretry_suggest(typed.start, typed.length, names[*index], hint);
    }
    if (hint)
        return fail_input(error, "unknown %s '%.80s'; did you mean %s?", what, word, hint);

    Text choices = {0};
    for (size_t i = 0; i < count; i++) {
        text_add_separator(&choices, i, count, " or ");
        text_add(&choices, names[i]);
    }
    error_set(error, ERROR_INPUT, "unknown %s '%.80s'; choose %s", what, word,
              text_string(&choices));
    text_free(&choices);
    return false;
}
