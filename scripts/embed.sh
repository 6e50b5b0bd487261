#!/bin/sh
# Prints a C file that implements common/report/assets.h for the files given.
set -eu

printf '#include "common/report/assets.h"\n\n#include <string.h>\n\n'
printf 'const char *asset_text(const char *name)\n{\n'
for file in "$@"; do
    printf '    if (strcmp(name, "%s") == 0) {\n' "${file##*/}"
    printf '        static const unsigned char bytes[] = {\n'
    od -An -v -tu1 "$file" | sed 's/\([0-9][0-9]*\)/\1,/g'
    printf '        0};\n        return (const char *)bytes;\n    }\n'
done
printf '    return NULL;\n}\n'
