#include "sim/advice/outages.h"

#include "sim/model/distribution.h"

static void add_smoothed(Mixture *mixture, const Outages *outages, size_t s,
                         const Recovery *recovery)
{
    if (recovery->durations && outages->shares[s] > 0)
        smoothing_apply(outages->smoothers[s], recovery, outages->shares[s], mixture);
    else
        mixture_add(mixture, outages->shares[s], recovery);
}

bool outages_mix(Outages *outages, uint64_t seed, Error *error)
{
    double total = 0;
    for (size_t s = 0; s < outages->count; s++)
        total += outages->scenarios[s].weight;
    if (total == 0)
        return fail_input(error, "every --weight is 0; give at least one above that");
    for (size_t s = 0; s < outages->count; s++) {
        const Recovery *recovery = &outages->scenarios[s].recovery;
        outages->shares[s] = outages->scenarios[s].weight / total;
        if (recovery->durations && outages->shares[s] > 0) {
            outages->folds[s] = folds_deal(recovery, seed);
            outages->smoothers[s] = smoothing_choose(&outages->folds[s]);
        }
        add_smoothed(&outages->smoothed, outages, s, recovery);
        mixture_add(&outages->recorded, outages->shares[s], recovery);
    }
    return true;
}

static void mix_in_blips(Mixture *mixture, double share)
{
    for (size_t i = 0; i < mixture->count; i++)
        mixture->parts[i].weight *= 1 - share;
    mixture_add(mixture, share, &(Recovery){.kind = &EXPONENTIAL, .parameters = {BLIP_MEAN_S}});
}

void outages_add_blips(Outages *outages, double share)
{
    outages->blip_share = share;
    mix_in_blips(&outages->smoothed, share);
}

void outages_free(Outages *outages)
{
    for (size_t s = 0; s < outages->count; s++)
        g_free(outages->folds[s].storage);
    mixture_free(&outages->smoothed);
    mixture_free(&outages->recorded);
}

void outages_split(const Outages *outages, size_t fold, Mixture *training, Mixture *held_out)
{
    for (size_t s = 0; s < outages->count; s++) {
        const Folds *folds = &outages->folds[s];
        const Recovery *whole = &outages->scenarios[s].recovery;
        const size_t own = folds->count > 0 ? fold % folds->count : 0;
        add_smoothed(training, outages, s, folds->count > 0 ? &folds->training[own] : whole);
        mixture_add(held_out, outages->shares[s], folds->count > 0 ? &folds->held_out[own] : whole);
    }
    mix_in_blips(training, outages->blip_share);
    mix_in_blips(held_out, outages->blip_share);
}
