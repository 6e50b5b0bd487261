/* Numbers as people read them. Each returns its text by value: puts(show_duration(73).text). */
#ifndef COMMON_UNITS_H
#define COMMON_UNITS_H

#include <stddef.h>

#define NS_PER_SECOND 1e9

typedef struct {
    char text[48];
} Label;

/* NaN is shown as "–" and infinity as "∞" by all of them. */
Label show_duration(double seconds); /* 41.2 ns, 250 ms, 5 s, 1m 13s, 2h 25m, 7d 11h */
Label show_number(double value);     /* three digits or more: 0.0312, 11.4, 1,767, 2.5e+15 */
Label show_share(double share);      /* 0.125 is 12.5%; only 0 and 1 are 0% and 100% */

/* A setting in one unit, to `digits` significant digits or more: 250 ms, 90 s, 10 min, 1.5 h. */
Label show_setting(double seconds, int digits);

/* What comes before item `index` of `count` in "a, b and c"; `last` is " and " or " or ". */
const char *list_separator(size_t index, size_t count, const char *last);

enum { FEW_DIGITS = 3, ALL_DIGITS = 15 };

#endif
