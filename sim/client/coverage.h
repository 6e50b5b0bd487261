/* Whether a sample is large enough to carry a 95% interval, judged from the known recovery. */
#ifndef SIM_CLIENT_COVERAGE_H
#define SIM_CLIENT_COVERAGE_H

#include "sim/client/trials.h"
#include "sim/model/skewness.h"

/*
 * For each metric, whether Student's interval from its sample covers about 95% of the time. With a
 * baseline, the samples are of this policy less that one.
 */
void coverage_judge(const Quadrature *quadrature, const TrialRunner *runner,
                    const TrialRunner *baseline, const Moments samples[METRIC_COUNT],
                    bool supported[METRIC_COUNT]);

#endif
