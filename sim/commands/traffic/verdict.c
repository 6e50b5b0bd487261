#include "sim/commands/traffic/report.h"

#include "common/report/quote.h"

static const char METHOD[] =
    "“Lost” counts the requests that fail, of those begun during the fault or after it. “Success” "
    "is the share that succeed of those begun during it, and “After” of those begun later. “Calls” "
    "to the service for each request and “p99”, a success's latency, are during the fault. "
    "“Recovery” is the time from its end until success stays above 90% of what it was. In a "
    "collapse, success is still under half of that in the horizon's last tenth. Figures are means "
    "over the runs; traffic.csv has 95% intervals.\n";

/* Those whose set is the same as that of item `first`; none if an earlier item has it too. */
static Set group_from(const Set *sets, size_t count, size_t first)
{
    Set group = 0;
    for (size_t i = 0; i < count; i++)
        group |= (Set)(sets[i] == sets[first]) << i;
    return (size_t)__builtin_ctz(group) == first ? group : 0;
}

typedef enum { FAULTS, STACKS, REMEDIES } Names;

/* A list, between other words. Stacks' labels have commas of their own, so they are quoted. */
static void add_list(GString *out, const char *before, const TrafficStudy *study, Names names,
                     Set set, const char *last)
{
    const size_t count = (size_t)__builtin_popcount(set);
    size_t best_first[MOST_STACKS] = {0};
    if (names == REMEDIES)
        traffic_rank(study, ~(Set)0, best_first);
    for (size_t place = 0, told = 0; told < count; place++) {
        const size_t i = names == REMEDIES ? best_first[place] : place;
        if (!(set >> i & 1))
            continue;
        g_string_append(out, told == 0 ? before : list_separator(told, count, last));
        told++;
        g_string_append(out, names == STACKS ? "“" : "");
        quote_plain(out, names == FAULTS ? study->faults[i] : study->labels[i]);
        g_string_append(out, names == STACKS ? "”" : "");
    }
}

static void add_collapses(GString *out, const TrafficStudy *study)
{
    Set faults[MOST_STACKS] = {0};
    for (size_t stack = 0; stack < study->stack_count; stack++)
        faults[stack] = traffic_collapses(study, stack);
    const char *separator = "";
    for (size_t stack = 0; stack < study->stack_count; stack++) {
        const Set group = group_from(faults, study->stack_count, stack);
        if (!group || !faults[stack])
            continue;
        add_list(out, separator, study, STACKS, group, " and ");
        add_list(out, " can keep the service down, in a collapse that outlasts the fault (", study,
                 FAULTS, faults[stack], " and ");
        g_string_append(out, ")");
        separator = "; ";
    }
    g_string_append(out, *separator ? "." : "The service does not collapse in any run.");
}

static void add_remedies(GString *out, const TrafficStudy *study, const TrafficStudy *remedies)
{
    Set working = 0;
    Set failing = 0;
    for (size_t r = 0; r < remedies->stack_count; r++)
        *(traffic_collapses(remedies, r) ? &failing : &working) |= (Set)1 << r;
    if (study->stack_count > 1)
        add_list(out, " Under ", study, STACKS, (Set)1 << traffic_first_collapse(study), "");
    g_string_append(out, study->stack_count > 1 ? ", it" : " It");
    add_list(out,
             __builtin_popcount(working) > 1 ? " recovers with any one of these, the best first: "
                                             : " recovers with ",
             remedies, REMEDIES, working, " or ");
    add_list(out, working ? "; but not with " : " does not recover with ", remedies, REMEDIES,
             failing, " or ");
    g_string_append(out, working ? "." : " alone.");
}

static void add_leaders(GString *out, const TrafficStudy *study)
{
    Set leaders[MOST_FAULTS] = {0};
    for (size_t fault = 0; fault < study->fault_count; fault++)
        leaders[fault] = traffic_leaders(study, fault);
    for (size_t fault = 0; fault < study->fault_count; fault++) {
        const Set group = group_from(leaders, study->fault_count, fault);
        const char *before = fault == 0 ? " The fewest requests are lost with " : "; with ";
        add_list(out, before, study, STACKS, group ? leaders[fault] : 0, " or ");
        add_list(out, " under ", study, FAULTS, group, " and ");
    }
    g_string_append(out, ".");
}

static void add_rivals(GString *out, const TrafficStudy *study, size_t fibonacci, size_t doubling)
{
    const size_t start = out->len;
    Set level = 0;
    const char *separator = "Fibonacci loses";
    for (size_t fault = 0; fault < study->fault_count; fault++) {
        const double more = traffic_lost_over(study, fault, fibonacci, doubling);
        const double theirs = traffic_case(study, fault, doubling)->metrics[TRAFFIC_LOST].mean;
        level |= (Set)(more == 0) << fault;
        if (more == 0)
            continue;
        g_string_append_printf(out, "%s %s %s requests than ×2's %s under ", separator,
                               show_number(fabs(more)).text, more > 0 ? "more" : "fewer",
                               show_number(theirs).text);
        quote_plain(out, study->faults[fault]);
        separator = ", and";
    }
    add_list(out,
             out->len > start ? "; they are level under "
                              : "Fibonacci and ×2 lose as many requests under ",
             study, FAULTS, level, " or ");
    g_string_append(out, ".\n");
}

void traffic_warn(const TrafficStudy *study, GString *warnings)
{
    Set failing = 0;
    Set patient = 0;
    for (size_t stack = 0; stack < study->stack_count; stack++) {
        failing |= (Set)traffic_fails_already(&study->cases[stack]) << stack;
        patient |= (Set)!isfinite(traffic_timeout(&study->cases[stack].traffic)) << stack;
    }
    add_list(warnings, "Most requests fail even before the fault with ", study, STACKS, failing,
             " and ");
    g_string_append(warnings, failing ? ", which hides any collapse; check the timeouts.\n" : "");
    add_list(warnings, "No attempt times out with ", study, STACKS, patient, " and ");
    g_string_append(warnings,
                    patient ? ", which hides any collapse; add your client's timeout=.\n" : "");
}

void traffic_words(const TrafficStudy *study, const TrafficStudy *remedies, Findings *findings)
{
    GString *out = findings->verdict;
    const bool collapses = remedies->fault_count > 0;
    GString *for_warnings = collapses ? findings->details : out; /* they come before good news */
    g_string_append(for_warnings, findings->warnings->str);
    add_collapses(out, study);
    if (collapses)
        add_remedies(out, study, remedies);
    if (study->stack_count > 1)
        add_leaders(out, study);
    g_string_append(out, "\n");

    size_t fibonacci = 0;
    size_t doubling = 0;
    if (traffic_find_rivals(study, &fibonacci, &doubling))
        add_rivals(findings->details, study, fibonacci, doubling);
    g_string_append(findings->method, METHOD);
}
