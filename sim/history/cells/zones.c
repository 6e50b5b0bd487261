#include "sim/history/cells/cells.h"

#include <string.h>

enum { DAYS_REMEMBERED = 4096 };

/* Hours east of UTC, for those in use today. CST and PST are North America's. */
static const char OFFSETS[] =
    " z=0 utc=0 gmt=0 ut=0 wet=0 cet=1 met=1 mez=1 bst=1 west=1 wat=1 cest=2 mest=2 mesz=2 eet=2"
    " sast=2 cat=2 eest=3 msk=3 idt=3 eat=3 pkt=5 ist=5.5 wib=7 sgt=8 hkt=8 awst=8 wita=8 jst=9"
    " kst=9 wit=9 acst=9.5 aest=10 chst=10 acdt=10.5 aedt=11 nzst=12 nzdt=13 ndt=-2.5 brt=-3"
    " adt=-3 nst=-3.5 edt=-4 ast=-4 est=-5 cdt=-5 cst=-6 mdt=-6 mst=-7 pdt=-7 pst=-8 akdt=-8"
    " akst=-9 hdt=-9 hst=-10 sst=-11";

bool zone_of_name(const char *name, size_t length, Zone *zone)
{
    static GHashTable *loaded; /* with NULL for a name that is no zone's */
    if (!loaded)
        loaded = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *key = g_strndup(name, length);
    /* GLib would take a word such as USE1 for a rule: one hour west. */
    const bool is_name =
        g_ascii_isupper(*key) && (strchr(key, '/') || g_ascii_isalpha(key[length - 1]));
    if (is_name && !g_hash_table_contains(loaded, key))
        g_hash_table_insert(loaded, g_strdup(key), g_time_zone_new_identifier(key));
    *zone = (Zone){.rules = g_hash_table_lookup(loaded, key)};
    return zone->is_known = zone->rules != NULL;
}

Zone zone_of_abbreviation(const Word *word)
{
    static const char *const regions[][2] = {{"et", "America/New_York"},
                                             {"ct", "America/Chicago"},
                                             {"mt", "America/Denver"},
                                             {"pt", "America/Los_Angeles"}};
    static Zone last; /* a file uses few, and the search is slow */
    if (strcmp(word->text, last.abbreviation) == 0)
        return last;
    Zone zone = {0};
    for (size_t i = 0; i < COUNT_OF(regions); i++)
        if (strcmp(word->text, regions[i][0]) == 0 &&
            zone_of_name(regions[i][1], strlen(regions[i][1]), &zone))
            return zone;
    g_autofree char *key = g_strconcat(" ", word->text, "=", NULL);
    const char *entry = strstr(OFFSETS, key);
    if (entry)
        zone = (Zone){NULL, (int64_t)(g_ascii_strtod(entry + strlen(key), NULL) * 3600), "", true};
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
