/*
 * The experiment of the article that the project grew from: F(48) by recursion and by a loop.
 * Both functions take the word suite, and do nothing if its recursion stopped short of that.
 */
#ifndef BENCH_REPORT_ARTICLE_H
#define BENCH_REPORT_ARTICLE_H

#include "bench/suite.h"

enum { ARTICLE_N = 48 };

void article_conclude(const Suite *suite, const Timings *timings, Text *verdict);
void article_present(const Suite *suite, const Timings *timings, Output *output);

#endif
