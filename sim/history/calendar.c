#include "sim/history/calendar.h"

#include "common/macros.h"

static int64_t leap_years_before(int64_t year)
{
    return (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400;
}

bool calendar_day(int64_t year, int64_t month, int64_t day, int64_t *days)
{
    static const int before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    if (year < 1900 || year > 2999 || month < 1 || month > 12 || day < 1)
        return false;
    const int64_t leap = leap_years_before(year + 1) - leap_years_before(year);
    if (day > before[month] - before[month - 1] + (month == 2 ? leap : 0))
        return false;
    *days = (year - 1970) * 365 + leap_years_before(year) - leap_years_before(1970) +
            before[month - 1] + (month > 2 ? leap : 0) + day - 1;
    return true;
}

int calendar_month(const Word *word)
{
    /* English, German, French and Spanish. */
    static const char *const months[] = {
        "jan january januar janv janvier ene enero",
        "feb february februar févr février febrero",
        "mar march mär mrz märz mars marzo",
        "apr april avr avril abr abril",
        "may mai mayo",
        "jun june juni juin junio",
        "jul july juli juil juillet julio",
        "aug august août ago agosto",
        "sep sept september septembre septiembre",
        "oct october okt oktober octobre octubre",
        "nov november novembre noviembre",
        "dec december dez dezember déc décembre dic diciembre",
    };
    for (size_t i = 0; i < COUNT_OF(months); i++)
        if (word_in(word, months[i]))
            return (int)i + 1;
    return 0;
}

bool calendar_zone(const Word *word, int64_t *offset)
{
    /* CST is North America's and IST is India's. Others are left to zones.c. */
    static const struct {
        int minutes;
        const char *names;
    } zones[] = {
        {0, "z utc gmt ut wet"},
        {60, "cet mez bst west"},
        {120, "cest mesz eet sast"},
        {180, "eest msk"},
        {330, "ist"},
        {480, "sgt hkt awst"},
        {540, "jst kst"},
        {600, "aest"},
        {660, "aedt"},
        {720, "nzst"},
        {780, "nzdt"},
        {-180, "brt"},
        {-240, "edt"},
        {-300, "est cdt"},
        {-360, "cst mdt"},
        {-420, "mst pdt"},
        {-480, "pst akdt"},
        {-540, "akst"},
        {-600, "hst"},
    };
    for (size_t i = 0; i < COUNT_OF(zones); i++) {
        if (word_in(word, zones[i].names)) {
            *offset = zones[i].minutes * 60;
            return true;
        }
    }
    return false;
}

bool calendar_is_filler(const Word *word)
{
    return word_in(word,
                   "t at of st nd rd th de um uhr à – 年 月 日 mon monday tue tues tuesday "
                   "wed wednesday thu thur thurs thursday fri friday sat saturday sun sunday");
}
