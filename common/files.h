/* Whole files and listings, relative to a directory's descriptor. False leaves errno set. */
#ifndef COMMON_FILES_H
#define COMMON_FILES_H

#include "common/text.h"

/* Creates or truncates the file, and returns once its contents are on the disk. */
bool files_write(int directory, const char *name, const Text *contents);

/* Appends the file's contents. */
bool files_read(int directory, const char *name, Text *contents);

/* Appends each entry's name and a newline. Names that hold a newline are left out. */
bool files_list(int directory, Text *names);

/* Creates a directory and any missing parents. */
bool files_make_path(const char *path);

#endif
