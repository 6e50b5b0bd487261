/* Text shortened to fit its place in a plot. */
#ifndef COMMON_REPORT_CAPTION_H
#define COMMON_REPORT_CAPTION_H

#include <stddef.h>

typedef struct {
    char text[256];
} Caption;

/* The text in at most `width` columns, with "…" in place of its middle if it is longer. */
Caption label_fit(const char *text, size_t width);

#endif
