#include "sim/history/rows/rows.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { PIECE_BYTES = 1 << 16, MIB = 1 << 20, BYTES_PER_CONTROL = 100 };

static const struct {
    const char *bytes;
    size_t length;
    const char *encoding;
} MARKS[] = {{"\xef\xbb\xbf", 3, NULL},
             {"\xff\xfe\0\0", 4, "UTF-32LE"},
             {"\0\0\xfe\xff", 4, "UTF-32BE"},
             {"\xff\xfe", 2, "UTF-16LE"},
             {"\xfe\xff", 2, "UTF-16BE"}};

/* How other files begin, what they are, and the remedy. */
static const char *const FOREIGN[][3] = {
    {"^(PK\3\4|\xd0\xcf\x11\xe0)", "a workbook or a zip archive", "save the sheet as CSV"},
    {"^(\x1f\x8b|\\(\xb5/\xfd|\3757zXZ)", "compressed with gzip, zstd or xz", "unpack it"},
    {"^(%PDF-|SQLite format|\\{\\\\rtf)", "a PDF, a database or rich text", "export it as CSV"},
    {"(?i)^\\s*<([?!]|html|table|head|body)", "HTML or XML", "export it as CSV"},
};

static bool fail_reading(Error *error)
{
    return fail_input(error, "cannot read it: %s; check the path", strerror(errno));
}

bool text_each_piece(const Text *text, PieceReader *reader, void *context, Error *error)
{
    char piece[PIECE_BYTES + 1];
    fseek(text->file, text->start, SEEK_SET);
    for (size_t left = text->length, got = 0; left > 0; left -= got) {
        got = fread(piece, 1, MIN(left, PIECE_BYTES), text->file);
        piece[got] = '\0';
        if (got == 0)
            return fail_input(error, "the file shrank or failed while it was read; try again");
        if (!reader(context, piece, got, error))
            return false;
    }
    return true;
}

GString *text_read_rest(FILE *file, size_t most)
{
    GString *bytes = g_string_new("");
    char piece[PIECE_BYTES];
    for (size_t got = 0; bytes->len <= most && (got = fread(piece, 1, sizeof piece, file)) > 0;)
        g_string_append_len(bytes, piece, (gssize)got);
    return bytes;
}

static bool move_to_memory(Text *text, GString *bytes, Error *error)
{
    const bool ok = !ferror(text->file) || fail_reading(error);
    text_close(text);
    *text = (Text){fmemopen(bytes->str, bytes->len, "r"), 0, bytes->len, bytes, ""};
    return ok && (text->file || fail_memory(error));
}

static bool convert(Text *text, const char *encoding, Error *error)
{
    GIConv converter = g_iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return fail_input(error, "unknown --encoding '%.80s'; see iconv -l", encoding);
    fseek(text->file, text->start, SEEK_SET);
    g_autoptr(GString) raw = text_read_rest(text->file, text->length);
    GString *converted = g_string_new("");
    const size_t unit = strstr(encoding, "32") ? 4 : strstr(encoding, "16") ? 2 : 1;
    for (char *at = raw->str, *end = at + raw->len; at < end;) {
        char piece[PIECE_BYTES];
        char *out = piece;
        gsize left = (gsize)(end - at);
        const gsize result = g_iconv(converter, &at, &left, &out, &(gsize){sizeof piece});
        const bool is_invalid = result == (gsize)-1 && errno != E2BIG;
        g_string_append_len(converted, piece, out - piece);
        if (is_invalid) {
            g_string_append(converted, "\ufffd");
            at += MIN(unit, left);
        }
    }
    g_iconv_close(converter);
    return move_to_memory(text, converted, error);
}

static size_t read_head(Text *text)
{
    fseek(text->file, text->start, SEEK_SET);
    const size_t length =
        fread(text->head, 1, MIN(text->length, sizeof text->head - 1), text->file);
    text->head[length] = '\0';
    return length;
}

static bool check_kind(Text *text, Error *error)
{
    const size_t length = read_head(text);
    for (size_t i = 0; i < COUNT_OF(FOREIGN); i++)
        if (g_regex_match_simple(FOREIGN[i][0], text->head, G_REGEX_RAW, 0))
            return fail_input(error, "it is %s; %s", FOREIGN[i][1], FOREIGN[i][2]);
    size_t controls = 0;
    for (size_t i = 0; i < length; i++)
        controls += (unsigned char)text->head[i] < '\t';
    return controls <= length / BYTES_PER_CONTROL ||
           fail_input(error, "the file is binary, or UTF-16 with no byte-order mark; export it as "
                             "CSV, or name --encoding UTF-16LE or UTF-16BE");
}

bool text_open(Text *text, FILE *file, const char *encoding, size_t most_mib, Error *error)
{
    *text = (Text){.file = file};
    if (!file)
        return fail_reading(error);
    struct stat status = {0};
    text->start = ftell(file);
    if (fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size > text->start)
        text->length = (size_t)(status.st_size - text->start);
    else if (!move_to_memory(text, text_read_rest(file, most_mib * MIB), error))
        return false;
    if (text->length > most_mib * MIB)
        return fail_input(error, "the file is over the limit of %zu %s; export fewer rows",
                          most_mib % 1024 ? most_mib : most_mib / 1024,
                          most_mib % 1024 ? "MiB" : "GiB");
    const size_t length = read_head(text);
    for (size_t i = 0; i < COUNT_OF(MARKS); i++) {
        if (length >= MARKS[i].length && memcmp(text->head, MARKS[i].bytes, MARKS[i].length) == 0) {
            text->start += (long)MARKS[i].length;
            text->length -= MARKS[i].length;
            encoding = MARKS[i].encoding;
            break;
        }
    }
    return (!encoding || convert(text, encoding, error)) && check_kind(text, error);
}

void text_close(Text *text)
{
    if (text->file)
        fclose(text->file);
    if (text->memory)
        g_string_free(text->memory, true);
}
