#include "sim/history/cells/zones.h"

#include "common/macros.h"
#include "sim/history/cells/convention.h"

#include <stdio.h>
#include <string.h>

enum { NAME_BYTES = 48, DAYS_REMEMBERED = 4096 };

typedef struct {
    char name[NAME_BYTES];
    GTimeZone *rules; /* once it is used */
} Entry;

/*
 * The database's own index, by names in lower case. GLib wants a name in its exact case, and would
 * also take a path, or a word such as API2 for a rule.
 */
static GHashTable *read_index(void)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    const char *folder = g_getenv("TZDIR");
    g_autofree char *path =
        g_build_filename(folder && *folder ? folder : "/usr/share/zoneinfo", "tzdata.zi", NULL);
    g_autofree char *text = NULL;
    g_auto(GStrv) lines =
        g_strsplit(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", 0);
    for (char **line = lines; *line; line++) {
        Entry entry = {0};
        if (sscanf(*line, "Z %47s", entry.name) == 1 ||
            sscanf(*line, "L %*s %47s", entry.name) == 1)
            g_hash_table_insert(index, g_ascii_strdown(entry.name, -1),
                                g_memdup2(&entry, sizeof entry));
    }
    return index;
}

bool zone_of_name(const char *name, size_t length, Zone *zone)
{
    static GHashTable *index;
    if (!index)
        index = read_index();
    g_autofree char *key = g_ascii_strdown(name, (gssize)length);
    Entry *entry = g_hash_table_lookup(index, key);
    if (entry && !entry->rules)
        entry->rules = g_time_zone_new_identifier(entry->name);
    *zone = (Zone){.rules = entry ? entry->rules : NULL, .is_known = entry && entry->rules};
    return zone->is_known;
}

Zone zone_of_abbreviation(const Word *word)
{
    static const char *const regions[][2] = {{"et", "America/New_York"},
                                             {"ct", "America/Chicago"},
                                             {"mt", "America/Denver"},
                                             {"pt", "America/Los_Angeles"}};
    /* Those that the database uses today, and a few more. CST and PST are North America's. */
    static const struct {
        int minutes;
        const char *words;
    } offsets[] = {
        {0, "z utc gmt ut wet"},
        {60, "cet met mez bst west wat"},
        {120, "cest mest mesz eet sast cat"},
        {180, "eest msk idt eat"},
        {300, "pkt"},
        {330, "ist"},
        {420, "wib"},
        {480, "sgt hkt awst wita"},
        {540, "jst kst wit"},
        {570, "acst"},
        {600, "aest chst"},
        {630, "acdt"},
        {660, "aedt"},
        {720, "nzst"},
        {780, "nzdt"},
        {-150, "ndt"},
        {-180, "brt adt"},
        {-210, "nst"},
        {-240, "edt ast"},
        {-300, "est cdt"},
        {-360, "cst mdt"},
        {-420, "mst pdt"},
        {-480, "pst akdt"},
        {-540, "akst hdt"},
        {-600, "hst"},
        {-660, "sst"},
    };
    static Zone last; /* a file uses few, and the search is slow */
    if (strcmp(word->text, last.abbreviation) == 0)
        return last;
    Zone zone = {0};
    for (size_t i = 0; i < COUNT_OF(regions); i++)
        if (strcmp(word->text, regions[i][0]) == 0 &&
            zone_of_name(regions[i][1], strlen(regions[i][1]), &zone))
            return zone;
    for (size_t i = 0; i < COUNT_OF(offsets) && !zone.is_known; i++)
        if (word_in(word, offsets[i].words))
            zone = (Zone){.offset = offsets[i].minutes * SECONDS_PER_MINUTE, .is_known = true};
    g_strlcpy(zone.abbreviation, word->text, sizeof zone.abbreviation);
    return last = zone;
}

static int32_t offset_at(GTimeZone *rules, int64_t moment)
{
    return g_time_zone_get_offset(rules,
                                  g_time_zone_find_interval(rules, G_TIME_TYPE_UNIVERSAL, moment));
}

int64_t zone_offset(const Zone *zone, int64_t wall, bool is_second)
{
    /* GLib searches a zone's changes one by one, so the offsets around each day are kept. */
    static struct Day {
        const GTimeZone *rules;
        int64_t day;
        int32_t before, after;
    } days[DAYS_REMEMBERED];
    if (!zone->rules)
        return zone->offset;
    const int64_t day = wall / SECONDS_PER_DAY;
    struct Day *known = &days[((size_t)day + GPOINTER_TO_SIZE(zone->rules)) % DAYS_REMEMBERED];
    if (known->rules != zone->rules || known->day != day)
        *known = (struct Day){zone->rules, day, offset_at(zone->rules, (day - 2) * SECONDS_PER_DAY),
                              offset_at(zone->rules, (day + 2) * SECONDS_PER_DAY)};
    const bool is_after =
        known->after != known->before &&
        offset_at(zone->rules, wall - known->after) == known->after &&
        (is_second || offset_at(zone->rules, wall - known->before) != known->before);
    return is_after ? known->after : known->before;
}

Zone zone_beside(const Zone *zone, const Zone *other)
{
    if (strcmp(zone->abbreviation, "ist") != 0 || !cell_in(other->abbreviation, "gmt idt"))
        return *zone;
    return (Zone){.offset = other->offset == 0 ? SECONDS_PER_HOUR : 2 * SECONDS_PER_HOUR};
}
