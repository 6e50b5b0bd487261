/*
 * A block is a polynomial modulo x^4m - t^4, where t is the block's twiddle. One pass splits it
 * into its remainders modulo x^m - t, x^m + t, x^m - i t and x^m + i t, which are blocks again
 * (Bernstein, "Multidigit multiplication for mathematicians", section 7). At one coefficient a
 * block is a value of the polynomial, and values multiply. The same passes, transposed and in
 * reverse order, evaluate once more, and evaluating twice gives the coefficients back, in reverse.
 * So one set of twiddles serves both ways, and a block is split, multiplied and joined while it is
 * in the cache.
 *
 * Block j has children 4j to 4j + 3. Its twiddle is the product, over the set bits b of j, of the
 * root of unity of order 2^(b + 3): block 1 is modulo x^4m + 1, and block 2 modulo x^4m - i. A
 * length of 3 2^k starts with a split in three, whose parts also carry a cube root of unity.
 *
 * Sizes, as in residues.h. A twiddle's is at most 0.54, so it takes size A < 7.4 to 1/2 + 0.07 A.
 * Going down, a split in three takes 1.1 to 3.3, and the others take 3.3 to at most
 * 1/2 + 3 (1/2 + 0.07 3.3) < 2.7. A value times a reduced value is at most 0.71. Going up, four of
 * those sum to 2.9, which a twiddle takes back to 0.71. The last join of three gives 2.2.
 */
#ifndef FIB_NUMBERS_TRANSFORM_H
#define FIB_NUMBERS_TRANSFORM_H

#include "residues.h"

enum {
    ROOT_TABLES = 4,
    ROOT_BITS = 6,
    TABLE = 1 << ROOT_BITS,
    INDEX_BITS = ROOT_TABLES * ROOT_BITS
};

/* Two blocks of this length and their twiddles about fill a first-level cache. */
enum { LEAF = 4 * TABLE };

typedef struct {
    Lanes twiddles[ROOT_TABLES][TABLE];     /* one table for each 6 bits of an index */
    Lanes of_half[HALF_ARRAYS][INDEX_BITS]; /* by depth: the bit that marks the second half */
    Lanes cube_roots[3];
    Lanes i; /* a square root of -1 */
} Roots;

/* Roots of unity of order 2^26 and 3. */
static const Lanes ROOT =
    FOR_EACH_HALF(159209739264586, -85721625592854, -114473160204360, -260739695179326);
static const Lanes CUBE_ROOT =
    FOR_EACH_HALF(159487638040406, -35151758629324, -197026860942598, 205522047351010);

FIB_INLINE void roots_init(Roots *roots)
{
    Lanes root = ROOT;
    for (int bit = INDEX_BITS - 1; bit >= 0; bit--) {
        roots->twiddles[bit / ROOT_BITS][1 << bit % ROOT_BITS] = root;
        for (size_t array = 0; array < HALF_ARRAYS; array++)
            roots->of_half[array][bit] = 1 + (root - 1) * ((1 - sign_of(array)) / 2);
        root = times(root, root);
    }
    roots->i = root;
    for (size_t table = 0; table < ROOT_TABLES; table++) {
        Lanes *twiddles = roots->twiddles[table];
        twiddles[0] = in_all_lanes(1);
        for (size_t j = 1; j < TABLE; j++)
            twiddles[j] = times(twiddles[j & (j - 1)], twiddles[j & -j]);
    }
    roots->cube_roots[0] = in_all_lanes(1);
    roots->cube_roots[1] = CUBE_ROOT;
    roots->cube_roots[2] = times(CUBE_ROOT, CUBE_ROOT);
}

typedef struct {
    Lanes *a, *b;
    size_t length;
    size_t array;       /* as for sign_of() */
    unsigned depth;     /* its half, or its third of a half, is now 2^depth blocks */
    size_t index;       /* among those; in the second half its number is 2^depth more */
    unsigned cube_root; /* the exponent */
} Block;

/* One of the block's 2^bits equal parts. */
FIB_INLINE Block part_of(const Block *block, unsigned bits, size_t part)
{
    const size_t length = block->length >> bits;
    return (Block){block->a + part * length,
                   block->b + part * length,
                   length,
                   block->array,
                   block->depth + bits,
                   (block->index << bits) + part,
                   (block->cube_root << bits % 2) % 3};
}

FIB_INLINE Lanes twiddle_of(const Roots *roots, Block block)
{
    Lanes twiddle =
        times(roots->cube_roots[block.cube_root], roots->of_half[block.array][block.depth]);
    for (size_t table = 0; block.index != 0; table++, block.index /= TABLE)
        twiddle = times(twiddle, roots->twiddles[table][block.index % TABLE]);
    return twiddle;
}

typedef struct {
    Lanes t, t2, t3;
} Powers;

FIB_INLINE Powers powers_of(Lanes t)
{
    const Lanes t2 = times(t, t);
    return (Powers){t, t2, times(t, t2)};
}

/* A block of 4 m coefficients is m columns of four. This splits `columns` of them, from x on. */
FIB_INLINE void split_four(Lanes *x, size_t m, size_t columns, Powers w, Lanes i)
{
    for (size_t k = 0; k < columns; k++) {
        const Lanes x0 = reduced(x[k]);
        const Lanes x1 = times(x[k + m], w.t);
        const Lanes x2 = times(x[k + 2 * m], w.t2);
        const Lanes x3 = times(x[k + 3 * m], w.t3);
        const Lanes turned = times(x1 - x3, i);
        x[k] = (x0 + x2) + (x1 + x3);
        x[k + m] = (x0 + x2) - (x1 + x3);
        x[k + 2 * m] = (x0 - x2) + turned;
        x[k + 3 * m] = (x0 - x2) - turned;
    }
}

FIB_INLINE void join_four(Lanes *x, size_t m, size_t columns, Powers w, Lanes i)
{
    for (size_t k = 0; k < columns; k++) {
        const Lanes low = x[k] + x[k + m];
        const Lanes high = x[k + 2 * m] + x[k + 3 * m];
        const Lanes straight = x[k] - x[k + m];
        const Lanes turned = times(x[k + 2 * m] - x[k + 3 * m], i);
        x[k] = reduced(low + high);
        x[k + m] = times(straight + turned, w.t);
        x[k + 2 * m] = times(low - high, w.t2);
        x[k + 3 * m] = times(straight - turned, w.t3);
    }
}

FIB_INLINE void split_two(Lanes *x, size_t m, Lanes t2)
{
    for (size_t k = 0; k < m; k++) {
        const Lanes x0 = reduced(x[k]);
        const Lanes x1 = times(x[k + m], t2);
        x[k] = x0 + x1;
        x[k + m] = x0 - x1;
    }
}

FIB_INLINE void join_two(Lanes *x, size_t m, Lanes t2)
{
    for (size_t k = 0; k < m; k++) {
        const Lanes difference = x[k] - x[k + m];
        x[k] = reduced(x[k] + x[k + m]);
        x[k + m] = times(difference, t2);
    }
}

/* It is its own transpose, but that the middle third takes the half's sign before or after. */
FIB_INLINE void mix_three(Lanes *x, size_t m, size_t columns, Lanes sign_before, Lanes sign_after)
{
    for (size_t k = 0; k < columns; k++) {
        const Lanes x0 = x[k];
        const Lanes x1 = x[k + m] * sign_before;
        const Lanes x2 = x[k + 2 * m];
        const Lanes turned = times(x1 - x2, CUBE_ROOT);
        x[k] = x0 + x1 + x2;
        x[k + m] = (x0 - x2 + turned) * sign_after;
        x[k + 2 * m] = x0 - x1 - turned;
    }
}

/* A power of 4, a level at a time: neighbouring blocks are independent, so their work overlaps. */
FIB_VECTOR static void multiply_leaf(const Roots *roots, const Block *block)
{
    Powers powers[LEAF / 3];
    Powers *level = powers;
    Lanes *a = block->a;
    Lanes *b = block->b;
    const Lanes i = roots->i;
    size_t count = 1;
    for (size_t m = block->length / 4; m > 0; m /= 4, level += count, count *= 4) {
        const Lanes first = twiddle_of(roots, part_of(block, (unsigned)__builtin_ctzll(count), 0));
        for (size_t j = 0; j < count; j++)
            level[j] = powers_of(times(first, roots->twiddles[0][j]));
        for (size_t j = 0; j < count; j++)
            split_four(a + 4 * m * j, m, m, level[j], i);
        for (size_t j = 0; j < count && b != a; j++)
            split_four(b + 4 * m * j, m, m, level[j], i);
    }
    for (size_t k = 0; k < count; k++)
        a[k] = times(a[k], reduced(b[k]));
    for (size_t m = 1; count > 1; m *= 4) {
        count /= 4;
        level -= count;
        for (size_t j = 0; j < count; j++)
            join_four(a + 4 * m * j, m, m, level[j], i);
    }
}

/* A power of 2, depth first. An odd power splits in two once, when it is nearly a leaf. */
FIB_VECTOR static void multiply_block(const Roots *roots, const Block *block)
{
    const size_t length = block->length;
    if (length <= LEAF && __builtin_ctzll(length) % 2 == 0) {
        multiply_leaf(roots, block);
        return;
    }
    const Powers powers = powers_of(twiddle_of(roots, *block));
    const unsigned bits = length / 2 <= LEAF ? 1 : 2;
    const size_t m = length >> bits;
    Lanes *const factors[] = {block->a, block->b};
    for (size_t f = 0; f < (block->b == block->a ? 1 : 2); f++) {
        if (bits == 1)
            split_two(factors[f], m, powers.t2);
        else
            split_four(factors[f], m, m, powers, roots->i);
    }
    for (size_t part = 0; part < length / m; part++) {
        const Block child = part_of(block, bits, part);
        multiply_block(roots, &child);
    }
    if (bits == 1)
        join_two(block->a, m, powers.t2);
    else
        join_four(block->a, m, m, powers, roots->i);
}

/*
 * The blocks of one length, in a row. While there are too few to go round, the threads share out
 * their columns, a pass at a time. After that each takes whole blocks.
 */
typedef struct {
    const Roots *roots;
    Lanes *a, *b;
    size_t half_length;
    size_t length, count;
    bool is_joining;
} Level;

/* Into how many parts a pass splits each block. */
static size_t parts_of(const Level *level)
{
    return level->length % 3 == 0 ? 3 : 4;
}

FIB_INLINE Block block_of(const Level *level, size_t number)
{
    const size_t start = number * level->length;
    const size_t in_half = start % level->half_length / level->length;
    const unsigned depth = (unsigned)__builtin_ctzll(level->half_length / level->length);
    return (Block){level->a + start,
                   level->b + start,
                   level->length,
                   start / level->half_length % HALF_ARRAYS,
                   depth,
                   in_half % ((size_t)1 << depth),
                   (unsigned)(in_half >> depth)};
}

FIB_VECTOR static void pass_columns(void *context, size_t first, size_t end)
{
    const Level *level = context;
    const size_t m = level->length / parts_of(level);
    for (size_t columns = 0; first < end; first += columns) {
        const Block block = block_of(level, first / m);
        const Powers powers = powers_of(twiddle_of(level->roots, block));
        const Lanes sign = sign_of(block.array);
        const Lanes one = in_all_lanes(1);
        columns = end - first < m - first % m ? end - first : m - first % m;
        Lanes *const factors[] = {block.a + first % m, block.b + first % m};
        for (size_t f = 0; f < (level->is_joining || block.b == block.a ? 1 : 2); f++) {
            if (parts_of(level) == 3)
                mix_three(factors[f], m, columns, level->is_joining ? one : sign,
                          level->is_joining ? sign : one);
            else if (level->is_joining)
                join_four(factors[f], m, columns, powers, level->roots->i);
            else
                split_four(factors[f], m, columns, powers, level->roots->i);
        }
    }
}

FIB_VECTOR static void multiply_blocks(void *context, size_t first, size_t end)
{
    const Level *level = context;
    for (size_t number = first; number < end; number++) {
        const Block block = block_of(level, number);
        multiply_block(level->roots, &block);
    }
}

static void multiply_level(FibTeam *team, Level level)
{
    const size_t parts = parts_of(&level);
    if (parts == 4 && (level.count >= fib_team_slices(team) || level.length <= 2 * LEAF)) {
        fib_team_run(team, multiply_blocks, &level, level.count);
        return;
    }
    Level next = level;
    next.length /= parts;
    next.count *= parts;
    fib_team_run(team, pass_columns, &level, level.count * next.length);
    multiply_level(team, next);
    level.is_joining = true;
    fib_team_run(team, pass_columns, &level, level.count * next.length);
}

/*
 * `count` cyclic products in a row, each of 2 `length` coefficients, where `length` is 2^k or
 * 3 2^k, up to 2^25. The first half of a factor is its remainder by x^length - 1, and the second by
 * x^length + 1, at sizes up to 1.1. `b` may be `a`, which is quicker; otherwise it is spoilt.
 *
 * The halves leave u and v in `a`, at sizes up to 2.2. The sequence of u + v and then u - v is
 * 2 `length` times the product, backwards: coefficient c is at -c modulo 2 `length`.
 */
static void transform(FibTeam *team, const Roots *roots, Lanes *a, Lanes *b, size_t length,
                      size_t count)
{
    multiply_level(team, (Level){roots, a, b, length, length, count * HALF_ARRAYS, false});
}

#endif
