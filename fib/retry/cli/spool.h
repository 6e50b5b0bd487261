/* Input or output so far, in a temporary file that has no name. */
#ifndef FIB_RETRY_CLI_SPOOL_H
#define FIB_RETRY_CLI_SPOOL_H

#include <stddef.h>
#include <sys/types.h>

/* Starts zeroed. The file is made when the first bytes come. */
typedef struct {
    int file; /* open while size is above 0 */
    off_t size;
    int failure; /* the errno that lost the copy, or 0 */
} Spool;

/* $TMPDIR, or /tmp. */
const char *spool_folder(void);

/* A failure empties the spool for good: a part is of no use, and the disk may be full.
 */
void spool_append(Spool *spool, const char *bytes, size_t length);

#endif
