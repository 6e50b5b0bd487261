/* The retry settings in files and folders. */
#ifndef SIM_TARGETS_READING_FILES_H
#define SIM_TARGETS_READING_FILES_H

#include "sim/targets/reading/entry.h"

#define FORMAT_NAMES                                                                               \
    "Istio, Envoy, Gateway API, gRPC, resilience4j, Kubernetes Jobs, systemd,\n"                   \
    "Step Functions, Argo Workflows and Dapr"

/*
 * Each adds to an array of Entry, which frees them by entry_free. `path` is a file, "-" or a
 * folder. In a folder, other files are passed over, and settings that cannot be read become a note.
 */
bool settings_read(GPtrArray *entries, const char *path, Error *error);
bool settings_parse(GPtrArray *entries, const char *path, const char *text, Error *error);

/* As policy_parse, but it also takes FILE#NAME, or a FILE that has only one entry. */
bool policy_read(Policy *policy, const char *text, Error *error);

#endif
