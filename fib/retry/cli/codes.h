/* A list of exit statuses. */
#ifndef FIB_RETRY_CLI_CODES_H
#define FIB_RETRY_CLI_CODES_H

#include "common/cli/options.h"

enum { LAST_CODE = 255 };

/* Starts zeroed. */
typedef struct {
    bool is_given;
    bool listed[LAST_CODE + 1];
} Codes;

OptionReader option_codes; /* Codes: adds a list such as 1,7,64-78 */

#endif
