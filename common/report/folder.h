/*
 * A report folder that changes all at once. Files are written in a hidden draft inside it, and
 * renamed into place under a lock. A manifest says which files are ours to replace or remove.
 * SIGINT, SIGTERM and SIGHUP remove the draft; after SIGKILL the next run does, or finishes
 * moving one that was complete. A process has one folder open at a time.
 */
#ifndef COMMON_REPORT_FOLDER_H
#define COMMON_REPORT_FOLDER_H

#include "common/error.h"

#include <glib.h>
#include <stdbool.h>

typedef struct Folder Folder;

/* Creates the folder and its parents as needed. NULL on failure. */
Folder *folder_open(const char *path, Error *error);

/* Fails if a file of this name is there and is not ours. Publishing checks every name again. */
bool folder_check_name(const Folder *folder, const char *name, Error *error);

bool folder_write(Folder *folder, const char *name, const GString *contents, Error *error);
GString *folder_read(const Folder *folder, const char *name); /* empty if it cannot be read */
void folder_remove(Folder *folder, const char *name);

/* The draft's path, for a child process that writes into it. */
const char *folder_draft(const Folder *folder);

/* Replaces the previous report with the draft. On failure the previous one is untouched. */
bool folder_publish(Folder *folder, Error *error);

/* Discards the draft, if it was not published. Accepts NULL. */
void folder_close(Folder *folder);

#endif
