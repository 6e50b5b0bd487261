/* Places written out as text, or as a GMP integer. */
#ifndef FIB_NUMBERS_DIGITS_H
#define FIB_NUMBERS_DIGITS_H

#include "places.h"

/*
 * The digits of a carried number above 0, in `text_base`: 10 for radix 10, or a power of 2 up to 32
 * for radix 2. Release it with free(). NULL if malloc() fails.
 */
char *fib_places_text(const FibNumber *number, bool negative, int text_base, const FibBase *base,
                      FibTeam *team);

/* Of a carried number, in radix 2. */
void fib_places_to_mpz(mpz_ptr result, const FibNumber *number, const FibBase *base, FibTeam *team);

#endif
