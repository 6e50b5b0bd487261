/* Places written out as text, or as a GMP integer. */
#include "places.h"

#include "product.h"

#include <string.h>

typedef struct {
    FibNumber number;
    unsigned width;      /* of a place */
    unsigned digit_bits; /* in radix 2 */
    char *text_end;
    mp_limb_t *limbs;
} Writing;

/* Writes `width` digits, with leading zeros, two at a time. */
static void write_place(char *digits, uint64_t place, unsigned width)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    for (; width >= 2; width -= 2, place /= 100)
        memcpy(digits + width - 2, pairs + 2 * (place % 100), 2);
    if (width == 1)
        digits[0] = (char)('0' + place);
}

static void write_decimal_places(void *context, size_t first, size_t end)
{
    const Writing w = *(const Writing *)context;
    for (size_t i = first; i < end; i++)
        write_place(w.text_end - (i + 1) * w.width, (uint64_t)w.number.places[i], w.width);
}

/* Reads the bits of a number in radix 2, from the lowest up. Past its top they are zero. */
typedef struct {
    FibNumber number;
    unsigned width;
    size_t next_place;
    uint64_t held;
    unsigned held_count;
} BitReader;

/* `count` is at most the width of a place. */
static inline uint64_t read_bits(BitReader *reader, unsigned count)
{
    uint64_t bits = reader->held;
    if (reader->held_count < count) {
        const size_t i = reader->next_place++;
        const uint64_t place = i < reader->number.count ? (uint64_t)reader->number.places[i] : 0;
        bits |= place << reader->held_count;
        reader->held = place >> (count - reader->held_count);
        reader->held_count += reader->width;
    } else {
        reader->held >>= count;
    }
    reader->held_count -= count;
    return bits & ((UINT64_C(1) << count) - 1);
}

static inline BitReader reader_at(const Writing *writing, size_t bit)
{
    BitReader reader = {writing->number, writing->width, bit / writing->width, 0, 0};
    read_bits(&reader, (unsigned)(bit % writing->width));
    return reader;
}

static void write_binary_digits(void *context, size_t first, size_t end)
{
    const Writing w = *(const Writing *)context;
    BitReader reader = reader_at(&w, first * w.digit_bits);
    for (size_t i = first; i < end; i++)
        *(w.text_end - i - 1) =
            "0123456789abcdefghijklmnopqrstuv"[read_bits(&reader, w.digit_bits)];
}

char *fib_places_text(const FibNumber *number, bool negative, int text_base, const FibBase *base,
                      FibTeam *team)
{
    const size_t below_top = number->count - 1;
    unsigned top_width = 1;
    for (int64_t rest = number->places[below_top]; rest >= base->radix; rest /= base->radix)
        top_width++;
    const unsigned digit_bits = base->radix == 2 ? (unsigned)__builtin_ctz((unsigned)text_base) : 1;
    const size_t digits = (below_top * base->width + top_width + digit_bits - 1) / digit_bits;
    char *text = fib_allocate(digits + sizeof "-");
    if (text == NULL)
        return NULL;
    Writing writing = {*number, base->width, digit_bits, .text_end = text + negative + digits};
    text[0] = '-'; /* unless a digit takes its place */
    *writing.text_end = '\0';
    if (base->radix == 2) {
        fib_team_run(team, write_binary_digits, &writing, digits);
    } else {
        write_place(text + negative, (uint64_t)number->places[below_top], top_width);
        fib_team_run(team, write_decimal_places, &writing, below_top);
    }
    return text;
}

static void write_limbs(void *context, size_t first, size_t end)
{
    const Writing w = *(const Writing *)context;
    BitReader reader = reader_at(&w, first * GMP_NUMB_BITS);
    for (size_t i = first; i < end; i++) {
        const uint64_t low = read_bits(&reader, GMP_NUMB_BITS / 2);
        w.limbs[i] = low | read_bits(&reader, GMP_NUMB_BITS / 2) << GMP_NUMB_BITS / 2;
    }
}

/* mpz_import() can do this, but goes a byte at a time. */
void fib_places_to_mpz(mpz_ptr result, const FibNumber *number, const FibBase *base, FibTeam *team)
{
    const size_t size = number->count * base->width / GMP_NUMB_BITS + 1;
    Writing writing = {*number, base->width, .limbs = mpz_limbs_write(result, (mp_size_t)size)};
    fib_team_run(team, write_limbs, &writing, size);
    mpz_limbs_finish(result, (mp_size_t)size);
}
