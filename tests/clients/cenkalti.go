// Runs each of `cases` in backoff.Retry, and writes the runs to runs.json.
//
// Built with -tags=faketime, Go's runtime skips ahead whenever everything sleeps. It also frames
// what goes to stdout, hence the file.
package main

import (
	"encoding/json"
	"errors"
	"math/rand"
	"os"
	"time"

	"github.com/cenkalti/backoff/v4"
)

type testCase struct {
	newBackOff  func() backoff.BackOff
	attemptTime time.Duration
}

type run struct {
	Attempts [][2]float64 `json:"attempts"`
	End      float64      `json:"end"`
}

func call(policy backoff.BackOff, attemptTime time.Duration) (result run) {
	began := time.Now()
	_ = backoff.Retry(func() error {
		start := time.Since(began).Seconds()
		time.Sleep(attemptTime)
		result.Attempts = append(result.Attempts, [2]float64{start, time.Since(began).Seconds()})
		if len(result.Attempts) < mostCalls {
			return errors.New("unavailable")
		}
		return nil
	}, policy)
	result.End = time.Since(began).Seconds()
	return result
}

func main() {
	rand.Seed(1)
	results := make([][]run, len(cases))
	for i, c := range cases {
		policy := c.newBackOff() // one for all runs, so that Reset is tested too
		for len(results[i]) < runs {
			results[i] = append(results[i], call(policy, c.attemptTime))
		}
	}
	text, err := json.Marshal(results)
	if err == nil {
		err = os.WriteFile("runs.json", text, 0o644)
	}
	if err != nil {
		panic(err)
	}
}
