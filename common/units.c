#include "common/units.h"

#include "common/error.h"

#include <math.h>
#include <stdio.h>

static Label show_unknown(double value)
{
    return isnan(value) ? (Label){"–"} : (Label){"∞"};
}

static Label with_suffix(double value, const char *suffix)
{
    Label label;
    snprintf(label.text, sizeof label.text, "%.32s%.12s", show_number(value).text, suffix);
    return label;
}

Label show_number(double value)
{
    if (!isfinite(value))
        return show_unknown(value);
    Label label = {""};
    if (fabs(value) < 999.5 || fabs(value) >= 1e13) {
        snprintf(label.text, sizeof label.text, "%.3g", value);
        return label;
    }
    char digits[16];
    const int count = snprintf(digits, sizeof digits, "%.0f", fabs(value));
    char *next = label.text;
    if (value < 0)
        *next++ = '-';
    for (int i = 0; i < count; i++) {
        if (i > 0 && (count - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    return label;
}

static Label show_two_units(double seconds)
{
    static const struct {
        double small_seconds, per_large, limit;
        char large, small;
    } pairs[] = {{1, 60, 60, 'm', 's'}, {60, 60, 24, 'h', 'm'}, {3600, 24, 730, 'd', 'h'}};

    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const double smalls = round(fabs(seconds) / pairs[i].small_seconds);
        const int rest = (int)fmod(smalls, pairs[i].per_large);
        if (smalls >= pairs[i].limit * pairs[i].per_large)
            continue;
        const int whole = (int)(smalls / pairs[i].per_large) * (seconds < 0 ? -1 : 1);
        Label label;
        if (rest == 0)
            snprintf(label.text, sizeof label.text, "%d%c", whole, pairs[i].large);
        else
            snprintf(label.text, sizeof label.text, "%d%c %d%c", whole, pairs[i].large, rest,
                     pairs[i].small);
        return label;
    }
    return with_suffix(seconds / (365.25 * 86400), " years");
}

Label show_duration(double seconds)
{
    const double size = fabs(seconds);
    if (!isfinite(seconds))
        return show_unknown(seconds);
    if (size >= 59.95)
        return show_two_units(seconds);
    if (size >= 0.9995 || size == 0)
        return with_suffix(seconds, " s");
    if (size >= 0.9995e-3)
        return with_suffix(seconds * 1e3, " ms");
    if (size >= 0.9995e-6)
        return with_suffix(seconds * 1e6, " µs");
    return with_suffix(seconds * 1e9, " ns");
}

Label show_share(double share)
{
    if (!isfinite(share))
        return show_unknown(share);
    if (share > 0 && share < 0.0001)
        return (Label){"<0.01%"};
    if (share > 0.999 && share < 1)
        return (Label){">99.9%"};
    return with_suffix(share * 100, "%");
}

Label show_setting(double seconds, int digits)
{
    static const struct {
        double seconds, from; /* below `from` of the unit, a smaller one reads better */
        const char *name;
    } units[] = {{86400, 2, "days"}, {3600, 1, "h"},  {60, 2, "min"}, {1, 1, "s"},
                 {1e-3, 1, "ms"},    {1e-6, 1, "µs"}, {1e-9, 0, "ns"}};
    if (!isfinite(seconds) || seconds == 0)
        return show_duration(seconds);
    if (seconds == 60)
        return (Label){"1 min"};
    size_t i = 0;
    while (i + 1 < COUNT_OF(units) &&
           (seconds < units[i].from * units[i].seconds ||
            (digits > FEW_DIGITS && units[i].seconds > 1 && fmod(seconds, units[i].seconds) != 0)))
        i++;
    /* 130 s is exact, and 2.17 min is not. */
    if (units[i].seconds > 1 && fmod(10 * seconds, units[i].seconds) != 0 &&
        fmod(seconds, units[i + 1].seconds) == 0 && seconds < 1000 * units[i + 1].seconds)
        i++;
    const double value = seconds / units[i].seconds;
    Label label;
    if (digits > FEW_DIGITS)
        snprintf(label.text, sizeof label.text, "%.*g %s", digits, value, units[i].name);
    else
        snprintf(label.text, sizeof label.text, "%.32s %s", show_number(value).text, units[i].name);
    return label;
}

const char *list_separator(size_t index, size_t count, const char *last)
{
    if (index == 0)
        return "";
    return index + 1 == count ? last : ", ";
}
