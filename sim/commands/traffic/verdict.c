#include "sim/commands/traffic/report.h"

#include "common/report/quote.h"

static const char METHOD[] =
    "“Lost” counts the requests that fail, of those begun during the fault or after it. “Success” "
    "is the "
    "share that succeed of those begun during it, and “After” of those begun later. “Calls” are "
    "those "
    "sent to the service for each request, and “p99” is the latency of successes, both during the "
    "fault. “Recovery” is the time from the fault's end until success stays above 90%% of what it "
    "was. In a "
    "collapse, success is still under half of that in the horizon's last tenth.\n"
    "The service has %s workers, a capacity of %s calls a second and %s places in its queue. It "
    "gets %s "
    "requests a second, from %s clients a layer. Figures are means of %s runs. traffic.csv has "
    "each stack's specs, "
    "and 95%% intervals.\n";

typedef uint32_t Set; /* of stacks or faults, a bit for each */

static Set all_of(size_t count)
{
    return (Set)((UINT64_C(1) << count) - 1);
}

/* Those of the items whose set is the same as that of item `first`, or none if an earlier one has
 * it. */
static Set group_from(const Set *sets, size_t count, size_t first)
{
    Set group = 0;
    for (size_t i = 0; i < count; i++)
        group |= (Set)(sets[i] == sets[first]) << i;
    return group & all_of(first) ? 0 : group;
}

static bool is_one(Set set)
{
    return __builtin_popcount(set) == 1;
}

/* Stacks' labels have commas of their own, so they are quoted. */
static void add_names(GString *out, const char *const *names, Set set, const char *last,
                      bool quoted)
{
    const size_t count = (size_t)__builtin_popcount(set);
    for (size_t told = 0; set; set &= set - 1) {
        g_string_append_printf(out, "%s%s", list_separator(told++, count, last), quoted ? "“" : "");
        quote_plain(out, names[__builtin_ctz(set)]);
        g_string_append(out, quoted ? "”" : "");
    }
}

/* For each stack, the faults under which it collapses. Returns whether some run was spared. */
static bool find_collapses(const TrafficStudy *study, Set *faults)
{
    bool is_sometimes = false;
    for (size_t c = 0; c < study->fault_count * study->stack_count; c++) {
        const TrafficCase *each = &study->cases[c];
        faults[c % study->stack_count] |= (Set)traffic_collapses(each) << c / study->stack_count;
        is_sometimes |= traffic_collapses(each) && each->metrics[TRAFFIC_COLLAPSED].min == 0;
    }
    return is_sometimes;
}

static void add_collapses(GString *out, NamedStudy named)
{
    const TrafficStudy *study = named.study;
    Set faults[MOST_STACKS] = {0};
    const bool is_sometimes = find_collapses(study, faults);
    const size_t start = out->len;
    for (size_t stack = 0; stack < study->stack_count; stack++) {
        const Set group = faults[stack] ? group_from(faults, study->stack_count, stack) : 0;
        if (!group)
            continue;
        g_string_append(out, out->len > start ? "; " : "");
        add_names(out, named.stacks, group, " and ", true);
        g_string_append_printf(out, " %s%s the service down after ", is_sometimes ? "can " : "",
                               is_one(group) && !is_sometimes ? "keeps" : "keep");
        add_names(out, named.faults, faults[stack], " and ", false);
    }
    if (out->len == start) {
        g_string_append_printf(out, "%s the service down after ",
                               study->stack_count > 1 ? "No stack keeps"
                                                      : "This stack does not keep");
        add_names(out, named.faults, all_of(study->fault_count), " or ", false);
    }
    g_string_append(out, ".");
}

static void add_remedies(GString *out, NamedStudy remedies)
{
    const TrafficStudy *study = remedies.study;
    Set faults[MOST_STACKS] = {0};
    find_collapses(study, faults);
    const char *separator = "";
    for (int left = 0; left <= (int)study->fault_count; left++) { /* the best remedies first */
        for (size_t r = 0; r < study->stack_count; r++) {
            const Set group = group_from(faults, study->stack_count, r);
            const Set cured = all_of(study->fault_count) & ~faults[r];
            if (!group || __builtin_popcount(faults[r]) != left)
                continue;
            g_string_append(out, separator);
            g_string_append(out, cured ? "with " : "not with ");
            add_names(out, remedies.stacks, group, " or ", false);
            if (cured && faults[r]) {
                g_string_append(out, " only after ");
                add_names(out, remedies.faults, cured, " and ", false);
            }
            separator = "; ";
        }
    }
    g_string_append(out, ".");
}

static void add_leaders(GString *out, NamedStudy named)
{
    const TrafficStudy *study = named.study;
    Set leaders[MOST_FAULTS] = {0};
    for (size_t fault = 0; fault < study->fault_count; fault++)
        leaders[fault] = traffic_leaders(study, fault);
    for (size_t fault = 0; fault < study->fault_count; fault++) {
        const Set group = group_from(leaders, study->fault_count, fault);
        if (!group)
            continue;
        g_string_append(out, fault == 0 ? " The fewest requests are lost with " : "; with ");
        if (leaders[fault] == all_of(study->stack_count))
            g_string_append(out, "any of them");
        else
            add_names(out, named.stacks, leaders[fault], " or ", true);
        g_string_append(out, " under ");
        add_names(out, named.faults, group, " and ", false);
    }
    g_string_append(out, ".");
}

static void add_rivals(GString *out, NamedStudy named, size_t fibonacci, size_t doubling)
{
    Set level = 0;
    const char *opening = "Fibonacci loses ";
    for (size_t fault = 0; fault < named.study->fault_count; fault++) {
        const double more = traffic_lost_over(named.study, fault, fibonacci, doubling);
        level |= (Set)(more == 0) << fault;
        if (more == 0)
            continue;
        g_string_append_printf(
            out, "%s%s %s than ×2's %s under ", opening, show_number(fabs(more)).text,
            more > 0 ? "more" : "fewer",
            show_number(traffic_case(named.study, fault, doubling)->metrics[TRAFFIC_LOST].mean)
                .text);
        quote_plain(out, named.faults[fault]);
        opening = ", and ";
    }
    if (level) {
        g_string_append(out, level == all_of(named.study->fault_count)
                                 ? "These runs cannot tell Fibonacci from ×2 under "
                                 : "; these runs cannot tell them apart under ");
        add_names(out, named.faults, level, " or ", false);
    }
    g_string_append(out, ".\n");
}

void traffic_warn(NamedStudy named, GString *warnings)
{
    Set failing = 0;
    Set patient = 0;
    for (size_t stack = 0; stack < named.study->stack_count; stack++) {
        failing |= (Set)traffic_fails_already(&named.study->cases[stack]) << stack;
        patient |= (Set)(isinf(traffic_timeout(&named.study->cases[stack].traffic)) != 0) << stack;
    }
    if (failing) {
        g_string_append(warnings, "Most requests fail even before the fault with ");
        add_names(warnings, named.stacks, failing, " and ", true);
        g_string_append(
            warnings, ", which hides any collapse; check the timeouts against the service time.\n");
    }
    if (patient) {
        g_string_append(warnings, "No attempt ever times out with ");
        add_names(warnings, named.stacks, patient, " and ", true);
        g_string_append(warnings,
                        ", which rules out the usual collapse; add your client's timeout=.\n");
    }
}

void traffic_words(NamedStudy named, NamedStudy remedies, size_t stack, Findings *findings)
{
    const TrafficStudy *study = named.study;
    const Traffic *traffic = &study->cases->traffic;
    GString *out = findings->verdict;
    g_string_append(out, findings->warnings->str); /* they change what the finding means */
    add_collapses(out, named);
    if (remedies.study->fault_count > 0) {
        g_string_append(out, study->stack_count > 1 ? " Under " : " The service recovers ");
        add_names(out, named.stacks, (Set)(study->stack_count > 1) << stack, "", true);
        g_string_append(out, study->stack_count > 1 ? ", it recovers " : "");
        add_remedies(out, remedies);
    }
    if (study->stack_count > 1)
        add_leaders(out, named);
    g_string_append(out, "\n");

    size_t fibonacci = 0;
    size_t doubling = 0;
    if (traffic_find_rivals(study, &fibonacci, &doubling))
        add_rivals(findings->details, named, fibonacci, doubling);
    g_string_append_printf(
        findings->method, METHOD, show_number((double)traffic->workers).text,
        show_number(traffic_capacity(traffic)).text, show_number((double)traffic->queue).text,
        show_number(traffic->rate).text, show_number((double)traffic->clients).text,
        show_number((double)study->runs).text);
}
