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
#include "transform.h"

#if FIB_HAS_TRANSFORM

/* Two blocks of this length and their twiddles fit a first-level cache of 32 KiB. */
enum { LEAF = 4 << FIB_ROOT_BITS, TABLE = 1 << FIB_ROOT_BITS };

/* Roots of unity of order 2^26 and 3. */
static const Lanes ROOT = {159209739264586, -85721625592854, -114473160204360, -260739695179326};
static const Lanes CUBE_ROOT = {159487638040406, -35151758629324, -197026860942598,
                                205522047351010};

FIB_VECTOR void fib_roots_init(FibRoots *roots)
{
    Lanes root = ROOT;
    for (int bit = FIB_ROOT_TABLES * FIB_ROOT_BITS - 1; bit >= 0; bit--) {
        roots->twiddles[bit / FIB_ROOT_BITS][1 << bit % FIB_ROOT_BITS] = root;
        root = times(root, root);
    }
    roots->i = root;
    for (size_t table = 0; table < FIB_ROOT_TABLES; table++) {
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
    size_t index;
    unsigned cube_root; /* the exponent */
} Block;

FIB_INLINE Block part_of(const Block *block, size_t parts, size_t part)
{
    const size_t length = block->length / parts;
    return (Block){block->a + part * length, block->b + part * length, length,
                   block->index * parts + part, (unsigned)(block->cube_root * parts % 3)};
}

FIB_INLINE Lanes twiddle_of(const FibRoots *roots, size_t index, unsigned cube_root)
{
    Lanes twiddle = roots->cube_roots[cube_root];
    for (size_t table = 0; index != 0; table++, index /= TABLE)
        twiddle = times(twiddle, roots->twiddles[table][index % TABLE]);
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

/* Splits `count` blocks in a row, each of 4 m coefficients. */
FIB_INLINE void split_four(Lanes *x, size_t m, size_t count, const Powers *powers, Lanes i)
{
    for (size_t block = 0; block < count; block++, x += 4 * m) {
        const Powers w = powers[block];
        for (size_t k = 0; k < m; k++) {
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
}

FIB_INLINE void join_four(Lanes *x, size_t m, size_t count, const Powers *powers, Lanes i)
{
    for (size_t block = 0; block < count; block++, x += 4 * m) {
        const Powers w = powers[block];
        for (size_t k = 0; k < m; k++) {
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
FIB_INLINE void mix_three(Lanes *x, size_t m, double sign_before, double sign_after)
{
    for (size_t k = 0; k < m; k++) {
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
FIB_VECTOR static void multiply_leaf(const FibRoots *roots, const Block *block)
{
    Powers powers[LEAF / 3];
    Powers *level = powers;
    Lanes *a = block->a;
    Lanes *b = block->b;
    size_t count = 1;
    for (size_t m = block->length / 4; m > 0; m /= 4, level += count, count *= 4) {
        const Lanes first = twiddle_of(roots, block->index * count, block->cube_root);
        for (size_t j = 0; j < count; j++)
            level[j] = powers_of(times(first, roots->twiddles[0][j]));
        split_four(a, m, count, level, roots->i);
        if (b != a)
            split_four(b, m, count, level, roots->i);
    }
    for (size_t k = 0; k < count; k++)
        a[k] = times(a[k], reduced(b[k]));
    for (size_t m = 1; count > 1; m *= 4) {
        count /= 4;
        level -= count;
        join_four(a, m, count, level, roots->i);
    }
}

/* A power of 2, depth first. An odd power splits in two once, when it is nearly a leaf. */
FIB_VECTOR static void multiply_block(const FibRoots *roots, const Block *block)
{
    const size_t length = block->length;
    if (length <= LEAF && __builtin_ctzll(length) % 2 == 0) {
        multiply_leaf(roots, block);
        return;
    }
    const Powers powers = powers_of(twiddle_of(roots, block->index, block->cube_root));
    const size_t parts = length / 2 <= LEAF ? 2 : 4;
    Lanes *const factors[] = {block->a, block->b};
    for (size_t f = 0; f < (block->b == block->a ? 1 : 2); f++) {
        if (parts == 2)
            split_two(factors[f], length / 2, powers.t2);
        else
            split_four(factors[f], length / 4, 1, &powers, roots->i);
    }
    for (size_t part = 0; part < parts; part++) {
        const Block child = part_of(block, parts, part);
        multiply_block(roots, &child);
    }
    if (parts == 2)
        join_two(block->a, length / 2, powers.t2);
    else
        join_four(block->a, length / 4, 1, &powers, roots->i);
}

FIB_VECTOR void fib_transform_half(const FibRoots *roots, Lanes *a, Lanes *b, size_t length,
                                   unsigned half)
{
    if (length % 3 != 0) {
        multiply_block(roots, &(Block){a, b, length, half, 0});
        return;
    }
    const size_t m = length / 3;
    const double sign = half == 0 ? 1 : -1;
    mix_three(a, m, sign, 1);
    if (b != a)
        mix_three(b, m, sign, 1);
    for (unsigned third = 0; third < 3; third++)
        multiply_block(roots, &(Block){a + third * m, b + third * m, m, half, third});
    mix_three(a, m, 1, sign);
}

#endif
