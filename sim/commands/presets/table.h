#ifndef SIM_COMMANDS_PRESETS_TABLE_H
#define SIM_COMMANDS_PRESETS_TABLE_H

#include "common/report/table.h"

/* Every preset's name, spec, source and note. */
Table presets_table(void);

#endif
