/*
 * cenkalti/backoff, for Go. The delays and limits are a BackOff of our own, which can run any
 * schedule and serves every version. They differ only in how Retry is called.
 */
#include "sim/targets/writing.h"

#include <inttypes.h>

static const Language GO = {.indent = "\t",
                            .end = "",
                            .declare = "var ",
                            .assign = " float64 = ",
                            .min = "math.Min",
                            .pow = "math.Pow",
                            .random = "rand.Float64()",
                            .list = "[]float64{",
                            .list_end = "}[int"};

static const char FAILURES[] =
    "// Transient marks an error as worth retrying, and no sooner than After.\n"
    "type Transient struct {\n"
    "\tErr   error\n"
    "\tAfter time.Duration\n"
    "}\n"
    "\n"
    "func (t Transient) Error() string { return t.Err.Error() }\n"
    "func (t Transient) Unwrap() error { return t.Err }\n"
    "\n"
    "// CheckResponse turns a status of 400 or more into an error, which Retry knows how to "
    "treat.\n"
    "func CheckResponse(response *http.Response) error {\n"
    "\tswitch response.StatusCode {\n"
    "\tcase 429, 502, 503, 504:\n"
    "\t\theader := response.Header.Get(\"Retry-After\")\n"
    "\t\tafter, _ := time.ParseDuration(header + \"s\")\n"
    "\t\tif date, err := http.ParseTime(header); err == nil {\n"
    "\t\t\tafter = time.Until(date)\n"
    "\t\t}\n"
    "\t\treturn Transient{errors.New(response.Status), after}\n"
    "\t}\n"
    "\tif response.StatusCode >= 400 {\n"
    "\t\treturn errors.New(response.Status)\n"
    "\t}\n"
    "\treturn nil\n"
    "}\n"
    "\n"
    "func isTransient(err error) bool {\n"
    "\tvar network net.Error\n"
    "\treturn errors.As(err, new(Transient)) || errors.As(err, new(*net.OpError)) ||\n"
    "\t\terrors.As(err, &network) && network.Timeout() ||\n"
    "\t\terrors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)\n"
    "}\n";

static const char POLICY[] =
    "type policy struct {\n"
    "\tretry               float64\n"
    "\tstart, firstFailure time.Time\n"
    "\tretryAfter          time.Duration\n"
    "}\n"
    "\n"
    "// NewBackOff returns only the delays, for one call. Retry also sorts errors and ends "
    "attempts.\n"
    "func NewBackOff() backoff.BackOff { return &policy{start: time.Now()} }\n"
    "\n"
    "func (p *policy) Reset() { *p = policy{start: time.Now()} }\n"
    "\n"
    "func (p *policy) NextBackOff() time.Duration {\n"
    "\tif p.retry++; p.retry == 1 {\n"
    "\t\tp.firstFailure = time.Now()\n"
    "\t}\n"
    "\twait := delay(p.retry) + math.Max(p.retryAfter.Seconds(), 0)\n"
    "\tnext := time.Duration(math.Round(math.Min(wait, 4e9) * 1e9)) // so that sums cannot "
    "overflow\n"
    "\tif p.retry > retries || time.Since(p.firstFailure)+next > deadline*1e9 ||\n"
    "\t\ttime.Since(p.start)+next >= maxTime*1e9 {\n"
    "\t\treturn backoff.Stop\n"
    "\t}\n"
    "\treturn next\n"
    "}\n"
    "\n"
    "func within(ctx context.Context, limit float64) (context.Context, context.CancelFunc) "
    "{\n"
    "\tif limit == never {\n"
    "\t\treturn context.WithCancel(ctx)\n"
    "\t}\n"
    "\treturn context.WithTimeout(ctx, time.Duration(limit*1e9))\n"
    "}\n"
    "\n"
    "// Retry calls operation until it succeeds or the policy gives up. The context that "
    "operation\n"
    "// gets ends when it returns, so it must read the whole response itself.\n"
    "func Retry(ctx context.Context, operation func(context.Context) error) error {\n"
    "\tctx, cancel := within(ctx, maxTime)\n"
    "\tdefer cancel()\n"
    "\tp := &policy{}\n"
    "\tattempt := func() error {\n"
    "\t\tctx, cancel := within(ctx, timeout)\n"
    "\t\tdefer cancel()\n"
    "\t\terr := operation(ctx)\n"
    "\t\tif err != nil && !isTransient(err) {\n"
    "\t\t\treturn backoff.Permanent(err)\n"
    "\t\t}\n"
    "\t\tvar asked Transient\n"
    "\t\terrors.As(err, &asked)\n"
    "\t\tp.retryAfter = asked.After\n"
    "\t\treturn err\n"
    "\t}\n";

static void write_package(const fibretry_policy *policy, int version, GString *out,
                          GString *cautions)
{
    g_string_append_printf(
        out,
        "package retrypolicy\n\nimport (\n\t\"context\"\n\t\"errors\"\n\t\"io\"\n\t\"math\"\n%s"
        "\t\"net\"\n\t\"net/http\"\n\t\"time\"\n\n\t\"github.com/cenkalti/backoff/v%d\"\n)\n\n"
        "const retries = %s\n\n",
        policy->jitter != FIBRETRY_JITTER_NONE ? "\t\"math/rand\"\n" : "", version,
        policy->retries == FIBRETRY_UNLIMITED ? "math.MaxFloat64"
                                              : in_digits((double)policy->retries).text);
    g_string_append_printf(out,
                           "// Times are in seconds.\nconst never = math.MaxInt64 / 1e9\n"
                           "const timeout = %s // for one attempt\n"
                           "const maxTime = %s // for the whole call\n"
                           "const deadline = %s // for a retry to start, from the first failure\n\n"
                           "func delay(retry float64) float64 {\n",
                           limit_in_seconds(policy->timeout_ns, "never").text,
                           limit_in_seconds(policy->max_time_ns, "never").text,
                           limit_in_seconds(policy->deadline_ns, "never").text);
    write_delay(out, &GO, policy);
    g_string_append_printf(out, "}\n\n%s\n%s", FAILURES, POLICY);
    g_string_append(cautions, "Call Retry(ctx, operation), and pass each response to CheckResponse "
                              "inside. " WRAPPER_CAUTION);
}

static void write_v4(const Export *export, GString *out, GString *cautions)
{
    write_package(&export->policy, 4, out, cautions);
    g_string_append(out, "\treturn backoff.Retry(attempt, backoff.WithContext(p, ctx))\n}\n");
    g_string_append(cautions, "For backoff 5 or later, export to cenkalti-v5. Before Go 1.20, seed "
                              "math/rand, or all clients draw the same jitter.\n");
}

static void write_v5(const Export *export, GString *out, GString *cautions)
{
    write_package(&export->policy, 5, out, cautions);
    g_string_append(
        out, "\t_, err := backoff.Retry(ctx, func() (any, error) { return nil, attempt() },\n"
             "\t\tbackoff.WithBackOff(p), backoff.WithMaxElapsedTime(0)) // lifts its 15 minutes\n"
             "\treturn err\n}\n");
    g_string_append(cautions, "For a later version of backoff, change the number in the import.\n");
}

const Target CENKALTI = {
    .name = "cenkalti",
    .file_name = "retry_policy.go",
    .comment = "//",
    .checked = CHECKED_BY_RUNNING("cenkalti/backoff 4.1"),
    .families = ~0U,
    .jitters = ~BIT(FIBRETRY_JITTER_DECORRELATED),
    .has_deadline = true,
    .write = write_v4,
};

const Target CENKALTI_V5 = {
    .name = "cenkalti-v5",
    .file_name = "retry_policy.go",
    .comment = "//",
    .checked = CHECKED_BY_RUNNING("cenkalti/backoff 5"),
    .families = ~0U,
    .jitters = ~BIT(FIBRETRY_JITTER_DECORRELATED),
    .has_deadline = true,
    .write = write_v5,
};
