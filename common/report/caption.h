/* Text shortened to fit its place in a plot. */
#ifndef COMMON_REPORT_CAPTION_H
#define COMMON_REPORT_CAPTION_H

#include <stddef.h>

typedef struct {
    char text[256];
} Caption;

/* Columns that `length` bytes take on a terminal: two for an East Asian character. */
size_t display_width(const char *bytes, size_t length);

/* The text in at most `width` columns, with "…" in place of its middle if it is longer. */
Caption label_fit(const char *text, size_t width);

/*
 * Numbers each label that, cut to `width`, would look like an earlier one: "db.csv (2)". Empty ones
 * stay empty. Each has the room of a Caption.
 */
void labels_tell_apart(char *const *labels, size_t count, size_t width);

/* Tells them apart, then cuts each to the width. */
void labels_fit(char *const *labels, size_t count, size_t width);

#endif
