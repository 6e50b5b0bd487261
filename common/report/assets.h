/* Plot scripts, export templates and the style sheet, built in by scripts/embed.sh. */
#ifndef COMMON_REPORT_ASSETS_H
#define COMMON_REPORT_ASSETS_H

/* The contents of the file with this base name, or NULL. */
const char *asset_text(const char *name);

#endif
