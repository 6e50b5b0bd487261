/*
 * What is assumed where the user has not said. A distribution that they state is taken at its word.
 * A history or a built-in fit is not the whole story: it does not say who calls, and status pages
 * leave out the blips of a few seconds that are most real failures.
 */
#include "sim/advice/advice.h"

#include "sim/model/walk.h"

static const double USUAL_AVAILABILITY = 0.999;
static const double USUAL_FAILURE_RATE = 0.02;

/* Blips are taken to be missing if a smaller share of the outages than this is so short. */
static const double FEW_SHORT_OUTAGES = 0.01;
static const double SHORT_OUTAGE = 30;

static bool has_records(const Outages *outages)
{
    for (size_t s = 0; s < outages->count; s++) {
        const Recovery *recovery = &outages->scenarios[s].recovery;
        if (outages->shares[s] > 0 && (recovery->durations || recovery->source))
            return true;
    }
    return false;
}

/* Of those that the caller meets. A request meets an outage in proportion to its length. */
static double short_share(const Mixture *outages, Caller caller)
{
    const double longer = mixture_probability(outages, SHORT_OUTAGE, INFINITY);
    const double their_downtime = mixture_excess(outages, SHORT_OUTAGE) + SHORT_OUTAGE * longer;
    return 1 - (caller == CALLER_REQUEST ? their_downtime / mixture_excess(outages, 0) : longer);
}

static bool has_goal(const Question *question)
{
    return !isnan(question->mean_lag) || !isnan(question->mean_retries);
}

/* The advice is for the same client as the user's own policy, so that the two can be compared. */
static void assume_client(Assumed *assumed, Question *question, const fibretry_policy *own)
{
    if (question->calls.attempt_time == 0 &&
        policy_attempt_time(own, question->calls.attempt_time) > 0) {
        question->calls.attempt_time = (double)own->timeout_ns / NS_PER_SECOND;
        assumed->time_limits = true;
    }
    if (isnan(question->max_time) && !has_goal(question) && own->max_time_ns != FIBRETRY_NEVER) {
        question->max_time = (double)own->max_time_ns / NS_PER_SECOND;
        assumed->time_limits = true;
    }
}

static bool assume_caller(Assumed *assumed, Question *question, bool is_recorded, Error *error)
{
    Calls *calls = &question->calls;
    const bool is_about_requests = calls->availability > 0 || !isnan(question->rate);
    if (question->caller == CALLER_CONNECTION && is_about_requests)
        return fail_input(error,
                          "--%s is for requests at random moments; leave it out, or use --caller "
                          "request",
                          calls->availability > 0 ? "availability" : "rate");
    assumed->caller =
        question->caller == CALLER_UNSTATED && !is_about_requests && calls->failure_rate == 0;
    /* A fleet fails together, and so sees the outage from its start. */
    const bool is_likely_request =
        is_recorded && question_has_limits(question) && question->clients == 0;
    if (question->caller == CALLER_UNSTATED)
        question->caller =
            !assumed->caller || is_likely_request ? CALLER_REQUEST : CALLER_CONNECTION;
    assumed->availability = question->caller == CALLER_REQUEST && calls->availability == 0;
    if (assumed->availability)
        calls->availability =
            question->probed_availability > 0 ? question->probed_availability : USUAL_AVAILABILITY;
    return true;
}

bool assumptions_make(Assumed *assumed, Question *question, Outages *outages,
                      const fibretry_policy *own, Error *error)
{
    const bool is_recorded = has_records(outages);
    if (own)
        assume_client(assumed, question, own);
    if (!assume_caller(assumed, question, is_recorded, error))
        return false;
    /* Probes are requests, so their log has counted every kind of failure that a request meets. */
    const bool is_measured = question->has_failure_rate || (question->probed_availability > 0 &&
                                                            question->caller == CALLER_REQUEST);
    /* Blips would meet a goal for a mean by diluting the outages that the user set it for. */
    assumed->blips = is_recorded && !is_measured && !has_goal(question) &&
                     short_share(&outages->recorded, question->caller) < FEW_SHORT_OUTAGES;
    if (assumed->blips && question->caller == CALLER_REQUEST)
        question->calls.failure_rate = USUAL_FAILURE_RATE;
    else if (assumed->blips)
        outages_add_blips(outages, BLIPS_AN_OUTAGE / (BLIPS_AN_OUTAGE + 1.0));
    return question->calls.availability < 1 || question->calls.failure_rate > 0 ||
           fail_input(
               error,
               "at --availability 100%% no call ever fails; lower it, or add --failure-rate");
}
