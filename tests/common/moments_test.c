#include "common/moments.h"

#include <criterion/criterion.h>
#include <gsl/gsl_randist.h>

/* The exact coverage, when a run gives `rare` with this chance and otherwise 0.02. */
static double coverage(unsigned runs, double chance, double rare)
{
    const double truth = chance * rare + (1 - chance) * 0.02;
    double covered = 0;
    for (unsigned hits = 0; hits <= runs; hits++) {
        Moments moments = {0};
        for (unsigned run = 0; run < runs; run++)
            moments_add(&moments, run < hits ? rare : 0.02);
        const Estimate share = moments_estimate_share(&moments);
        cr_assert(0 <= share.low && share.low < share.high && share.high <= 1);
        if (share.low <= truth && truth <= share.high)
            covered += gsl_ran_binomial_pdf(hits, chance, runs);
    }
    return covered;
}

Test(moments, a_share_is_covered_however_rare_its_cause)
{
    for (unsigned runs = 2; runs <= 250; runs *= 5) {
        for (int percent = 1; percent < 100; percent += 2) {
            cr_assert_geq(coverage(runs, percent / 100.0, 1), 0.95);
            cr_assert_geq(coverage(runs, percent / 100.0, 0.4), 0.95);
        }
    }
}
