/* Tells text from other files, and turns it into UTF-8 a piece at a time. */
#ifndef SIM_HISTORY_ENCODING_H
#define SIM_HISTORY_ENCODING_H

#include "sim/history/cursor.h"
#include "sim/history/source.h"

typedef struct {
    const Source *source;
    const char *wide; /* iconv's name for UTF-16 or UTF-32; NULL for UTF-8 or Windows-1252 */
    size_t start;     /* past any byte-order mark */
    bool is_json;
} Document;

/* Fails, saying what it is, on a workbook, an archive, markup or other binary data. */
bool encoding_detect(Document *document, const Source *source, Error *error);

/* Of a line that people put around JSON: a comment, or a Markdown fence. 0 for any other text. */
size_t json_remark_length(Span text);

/* Returns false to stop, with or without an error. */
typedef bool PieceReader(void *context, Span piece, Error *error);

/* Returns false if it was stopped, or failed. */
bool encoding_each_piece(const Document *document, PieceReader *reader, void *context,
                         Error *error);

#endif
