/* What a reader in a hurry needs: which algorithm to use, and whether the article was right. */
#include "bench/report/sections.h"
#include "bench/term.h"

static const char *const in_words[GMP] = {
    [RECURSIVE] = "the recursion", [ITERATIVE] = "the loop",     [MEMOIZED] = "memoization",
    [MATRIX] = "the matrix power", [DOUBLING] = "fast doubling",
};

static const Timing *last_of(Curve curve)
{
    return &curve.rows[curve.count - 1];
}

/* The fastest at n. Doubling is libfib's default, so it wins a tie. */
static size_t choose(const SuiteResult *result, int64_t n)
{
    size_t best = DOUBLING;
    for (size_t i = 0; i < GMP; i++) {
        const Timing *row = curve_find(result->curves[i], n);
        if (row &&
            timing_ratio(row, curve_find(result->curves[best], n)).high < 1 - BASELINE_MARGIN)
            best = i;
    }
    return best;
}

/* At the largest n that the loop was given. */
static void recommend(const SuiteResult *result, GString *verdict)
{
    const Timing *loop = last_of(result->curves[ITERATIVE]);
    const size_t best = choose(result, loop->n);
    g_string_append_printf(verdict, "Use %s: it finds F(%s) in %s", in_words[best],
                           show_number((double)loop->n).text,
                           show_ns(curve_find(result->curves[best], loop->n)->ns.median).text);
    if (best != ITERATIVE)
        g_string_append_printf(verdict, ", where the plain loop takes %s",
                               show_ns(loop->ns.median).text);
    g_string_append(verdict, ".");
}

static void judge_article(const SuiteResult *result, GString *verdict)
{
    const Timing *recursion = last_of(result->curves[RECURSIVE]);
    const Timing *loop = curve_find(result->curves[ITERATIVE], recursion->n);
    g_string_append_printf(
        verdict, " The article's experiment %s%s: F(%s) takes %s by recursion and %s by the loop.",
        recursion->ns.low > loop->ns.high ? "holds" : "does not hold",
        recursion->n == ARTICLE_N ? "" : " as far as this run goes",
        show_number((double)recursion->n).text, show_ns(recursion->ns.median).text,
        show_ns(loop->ns.median).text);
}

void finding_conclude(const SuiteResult *word, const SuiteResult *big, GString *verdict)
{
    recommend(big ? big : word, verdict);
    if (big && word)
        g_string_append_printf(verdict, " In 64 bits, up to F(%d), the loop needs only %s.",
                               FIB_MAX_INDEX_U64,
                               show_ns(last_of(word->curves[ITERATIVE])->ns.median).text);
    judge_article(word ? word : big, verdict);
    g_string_append(verdict, "\n");
}
