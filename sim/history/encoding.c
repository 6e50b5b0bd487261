#include "sim/history/encoding.h"

#include "sim/history/utf8.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

enum { HEAD_BYTES = 1024, PIECE_BYTES = 1 << 15, LONGEST_CHARACTER = 4 };

#define BYTES(literal)                                                                             \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

static const struct {
    Span mark;
    const char *name;
} ENCODINGS[] = {
    {BYTES("\xef\xbb\xbf"), NULL},       {BYTES("\xff\xfe\0\0"), "UTF-32LE"},
    {BYTES("\0\0\xfe\xff"), "UTF-32BE"}, {BYTES("\xff\xfe"), "UTF-16LE"},
    {BYTES("\xfe\xff"), "UTF-16BE"},
};

static const struct {
    Span mark;
    const char *what, *remedy;
} FOREIGN[] = {
    {BYTES("PK\3\4"), "a workbook (.xlsx or .ods) or a zip archive", "save the sheet as CSV"},
    {BYTES("\xd0\xcf\x11\xe0"), "an Excel workbook (.xls)", "save the sheet as CSV"},
    {BYTES("\x1f\x8b"), "compressed with gzip", "unpack it with gunzip"},
    {BYTES("\x28\xb5\x2f\xfd"), "compressed with zstd", "unpack it with unzstd"},
    {BYTES("\3757zXZ"), "compressed with xz", "unpack it with unxz"},
    {BYTES("%PDF-"), "a PDF", "export the incidents as CSV"},
    {BYTES("{\\rtf"), "rich text", "save it as plain text"},
    {BYTES("SQLite format 3"), "an SQLite database", "export the incidents as CSV"},
};

static bool starts_with(Span text, Span mark)
{
    return text.length >= mark.length && memcmp(text.start, mark.start, mark.length) == 0;
}

/* Without a mark, UTF-16 shows in the zero half of every ASCII character. */
static const char *unmarked_wide(Span head)
{
    size_t zeros[2] = {0};
    for (size_t i = 0; i < head.length; i++)
        zeros[i % 2] += head.start[i] == '\0';
    if (zeros[1] > head.length / 4 && zeros[0] <= head.length / 32)
        return "UTF-16LE";
    return zeros[0] > head.length / 4 && zeros[1] <= head.length / 32 ? "UTF-16BE" : NULL;
}

size_t json_remark_length(Span text)
{
    if (!starts_with(text, span_of("//")) && !starts_with(text, span_of("#")) &&
        !starts_with(text, span_of("```")))
        return 0;
    const char *end = memchr(text.start, '\n', text.length);
    return end ? (size_t)(end - text.start) : text.length;
}

static bool is_json(Cursor cursor)
{
    do
        cursor.at += json_remark_length((Span){cursor.at, (size_t)(cursor.end - cursor.at)});
    while (cursor_skip_spaces(&cursor));
    const bool is_array = cursor_take(&cursor, '[');
    if (!is_array && !cursor_take(&cursor, '{'))
        return false;
    cursor_skip_spaces(&cursor);
    const char next = cursor_peek(&cursor, 0);
    if (is_array &&
        is_digit(next)) { /* [90, 25], and not a log's [2025-01-14] or [1736845500.5] up */
        int64_t number = 0;
        cursor_digits(&cursor, &number);
        if (cursor_take(&cursor, '.'))
            cursor_fraction(&cursor);
        if (cursor_take(&cursor, ']')) {
            cursor_skip_spaces(&cursor);
            return cursor.at == cursor.end;
        }
        return strchr(",eE\r\n", cursor_peek(&cursor, 0)) != NULL;
    }
    return strchr(is_array ? "\"{[]" : "\"'}", next) != NULL;
}

static bool check_first_piece(void *context, Span piece, Error *error)
{
    Document *document = context;
    size_t controls = 0;
    for (size_t i = 0; i < piece.length; i++)
        controls += (unsigned char)piece.start[i] < '\t';
    if (controls > piece.length / 100)
        return fail_input(error, "the file is binary, not a table; export the incidents as CSV");
    Cursor cursor = cursor_of(piece);
    cursor_skip_spaces(&cursor);
    document->is_json = is_json(cursor);
    if (cursor_take(&cursor, '<')) {
        const Word tag = cursor_word(&cursor);
        if (word_in(&tag, "html table head body") || cursor_take(&cursor, '?') ||
            cursor_take(&cursor, '!'))
            return fail_input(error, "the file is HTML or XML, not a table; export it as CSV");
    }
    return false;
}

bool encoding_detect(Document *document, const Source *source, Error *error)
{
    char bytes[HEAD_BYTES];
    Span head = {bytes, sizeof bytes};
    if (!source_read(source, 0, bytes, &head.length, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(FOREIGN); i++)
        if (starts_with(head, FOREIGN[i].mark))
            return fail_input(error, "the file is %s, not a table; %s", FOREIGN[i].what,
                              FOREIGN[i].remedy);
    *document = (Document){source, unmarked_wide(head), 0, false};
    for (size_t i = 0; i < COUNT_OF(ENCODINGS) && document->start == 0; i++)
        if (starts_with(head, ENCODINGS[i].mark))
            *document = (Document){source, ENCODINGS[i].name, ENCODINGS[i].mark.length, false};
    encoding_each_piece(document, check_first_piece, document, error);
    return error->kind == ERROR_NONE;
}

static size_t utf8_prefix(const char *bytes, size_t length)
{
    size_t valid = 0;
    for (size_t size = 1; size > 0 && valid < length; valid += size) {
        uint64_t eight = ~UINT64_C(0);
        if (length - valid >= sizeof eight)
            memcpy(&eight, bytes + valid, sizeof eight);
        uint32_t character = 0;
        size = eight & UINT64_C(0x8080808080808080)
                   ? utf8_decode(bytes + valid, length - valid, &character)
                   : sizeof eight;
    }
    return valid;
}

/* Converts what it can, with '?' for each broken character, and returns the bytes that it used. */
static size_t convert(const Document *document, iconv_t converter, char *raw, size_t length,
                      char *out, size_t *room)
{
    size_t left = length;
    while (iconv(converter, &raw, &left, &out, room) == (size_t)-1 && errno == EILSEQ) {
        size_t step = 1;
        if (document->wide)
            step = strstr(document->wide, "32") ? 4 : 2;
        raw += step;
        left -= step;
        *out++ = '?';
        --*room;
    }
    return length - left;
}

bool encoding_each_piece(const Document *document, PieceReader *reader, void *context, Error *error)
{
    const char *name = document->wide ? document->wide : "WINDOWS-1252";
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1)
        return fail_system(error, "cannot load the converter for %s: %s", name, strerror(errno));
    char raw[PIECE_BYTES];
    char converted[3 * PIECE_BYTES];
    bool ok = true;
    for (size_t offset = document->start; ok && offset < document->source->length;) {
        size_t length = sizeof raw;
        if (!(ok = source_read(document->source, offset, raw, &length, error)))
            break;
        /* Each piece is judged alone, as the first accent may come late in a file. */
        Span piece = {raw, document->wide ? 0 : utf8_prefix(raw, length)};
        size_t used = piece.length;
        if (length - used >= (length == sizeof raw ? LONGEST_CHARACTER : 1)) {
            size_t room = sizeof converted;
            used = convert(document, converter, raw, length, converted, &room);
            piece = (Span){converted, sizeof converted - room};
        }
        offset += used > 0 ? used : length; /* half a character at the end is dropped */
        ok = reader(context, piece, error);
    }
    iconv_close(converter);
    return ok;
}
