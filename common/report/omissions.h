/* What a chart's axes cannot show, in words, so that nothing is left out unsaid. */
#ifndef COMMON_REPORT_OMISSIONS_H
#define COMMON_REPORT_OMISSIONS_H

#include "common/report/chart.h"

bool scale_can_show(double value, Scale scale);

/* A few words in static storage, or NULL if the panel has something to show. */
const char *omissions_why_empty(const Chart *chart, size_t panel);

/* Appends a sentence for each way in which panels that are not empty leave points out. */
void omissions_describe(GString *caption, const Chart *chart);

#endif
