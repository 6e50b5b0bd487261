// Call Retry(ctx, operation), and pass each response to CheckResponse inside.
// It retries connection errors, timeouts and the statuses 429 and 502 to 504, and adds a server's
// Retry-After to the delay. Such a call may have been carried out, so use it only on one that is
// safe to repeat. Any other error ends Retry at once, as does any other status from 400, even 500.
// #if BACKOFF_V5
// For a later version of backoff, change the number in the import.
// Tested by running cenkalti/backoff 5.
// #else
// For backoff 5 or later, export to cenkalti-v5.
// Tested by running cenkalti/backoff 4.1.
// #endif

package retrypolicy

import (
	"context"
	"errors"
	"io"
	"math"
	// #if RANDOM
	"math/rand"
	// #endif
	"net"
	"net/http"
	// #if RANDOM
	"runtime"
	// #endif
	"time"

	// #if BACKOFF_V5
	"github.com/cenkalti/backoff/v5"
	// #else
	"github.com/cenkalti/backoff/v4"
	// #endif
)

// The most retries.
// #if RETRIES
const retries = __RETRIES__
// #else
const retries = math.MaxFloat64
// #endif

// Times are in seconds.
const never = math.MaxInt64 / 1e9

// For one attempt.
const timeout = __TIMEOUT__

// For the whole call.
const maxTime = __MAX_TIME__

// For a retry to start, from the first failure.
const deadline = __DEADLINE__

// #if RANDOM
// Before Go 1.20, every process would draw the same jitter.
func init() {
	if runtime.Version() < "go1.20" {
		rand.Seed(time.Now().UnixNano())
	}
}

// #endif
func delay(retry float64) float64 {
	// #if FIXED
	var delay float64 = __BASE__
	// #endif
	// #if LINEAR
	var delay float64 = __BASE__ * retry
	// #endif
	// #if EXPONENTIAL
	var delay float64 = __BASE__ * math.Pow(__FACTOR__, math.Min(retry, __LAST__)-1)
	// #endif
	// #if LISTED
	var delay float64 = []float64{__DELAYS__}[int(math.Min(retry, __LAST__))-1]
	// #else
	// #if CAP
	delay = math.Min(delay, __CAP__)
	// #endif
	// #endif
	// #if RANDOM
	low := __LOW__ * delay
	high := __HIGH__ * delay
	// #if JITTERS_ONCE
	low *= math.Min(retry-1, 1)
	// #endif
	// #if CAPS_JITTER
	high = math.Min(high, __CAP__)
	// #endif
	return low + (high-low)*rand.Float64()
	// #else
	return delay
	// #endif
}

// Transient marks an error as worth retrying, and no sooner than After.
type Transient struct {
	Err   error
	After time.Duration
}

func (t Transient) Error() string { return t.Err.Error() }
func (t Transient) Unwrap() error { return t.Err }

// CheckResponse turns a status of 400 or more into an error, which Retry knows how to treat.
func CheckResponse(response *http.Response) error {
	switch response.StatusCode {
	case 429, 502, 503, 504:
		header := response.Header.Get("Retry-After")
		after, _ := time.ParseDuration(header + "s")
		if date, err := http.ParseTime(header); err == nil {
			after = time.Until(date)
		}
		return Transient{errors.New(response.Status), after}
	}
	if response.StatusCode >= 400 {
		return errors.New(response.Status)
	}
	return nil
}

func isTransient(err error) bool {
	var network net.Error
	return errors.As(err, new(Transient)) || errors.As(err, new(*net.OpError)) ||
		errors.As(err, &network) && network.Timeout() ||
		errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

type policy struct {
	retry               float64
	start, firstFailure time.Time
	retryAfter          time.Duration
}

// NewBackOff returns only the delays, for one call. Retry also sorts errors and ends attempts.
func NewBackOff() backoff.BackOff { return &policy{start: time.Now()} }

func (p *policy) Reset() { *p = policy{start: time.Now()} }

func (p *policy) NextBackOff() time.Duration {
	if p.retry++; p.retry == 1 {
		p.firstFailure = time.Now()
	}
	wait := delay(p.retry) + math.Max(p.retryAfter.Seconds(), 0)
	next := time.Duration(math.Round(math.Min(wait, 4e9) * 1e9)) // so that sums cannot overflow
	if p.retry > retries || time.Since(p.firstFailure)+next > deadline*1e9 ||
		time.Since(p.start)+next >= maxTime*1e9 {
		return backoff.Stop
	}
	return next
}

func within(ctx context.Context, limit float64) (context.Context, context.CancelFunc) {
	if limit == never {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(limit*1e9))
}

// Retry calls operation until it succeeds or the policy gives up. The context that operation
// gets ends when it returns, so it must read the whole response itself.
func Retry(ctx context.Context, operation func(context.Context) error) error {
	ctx, cancel := within(ctx, maxTime)
	defer cancel()
	p := &policy{}
	attempt := func() error {
		ctx, cancel := within(ctx, timeout)
		defer cancel()
		err := operation(ctx)
		if err != nil && !isTransient(err) {
			return backoff.Permanent(err)
		}
		var asked Transient
		errors.As(err, &asked)
		p.retryAfter = asked.After
		return err
	}
	// #if BACKOFF_V5
	_, err := backoff.Retry(ctx, func() (any, error) { return nil, attempt() },
		backoff.WithBackOff(p), backoff.WithMaxElapsedTime(0)) // lifts its 15 minutes
	return err
	// #else
	return backoff.Retry(attempt, backoff.WithContext(p, ctx))
	// #endif
}
