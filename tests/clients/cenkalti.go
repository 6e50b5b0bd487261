// Runs each of `cases` by its exported Retry, and writes the runs to runs.json.
//
// Built with -tags=faketime, Go's runtime skips ahead whenever everything sleeps. It also frames
// what goes to stdout, hence the file.
package main

import (
	"context"
	"encoding/json"
	"io"
	"math/rand"
	"os"
	"time"
)

type testCase struct {
	retry       func(context.Context, func(context.Context) error) error
	attemptTime time.Duration
}

type run struct {
	Attempts [][2]float64 `json:"attempts"`
	End      float64      `json:"end"`
}

func call(c testCase) (result run) {
	began := time.Now()
	_ = c.retry(context.Background(), func(context.Context) error {
		start := time.Since(began).Seconds()
		time.Sleep(c.attemptTime)
		result.Attempts = append(result.Attempts, [2]float64{start, time.Since(began).Seconds()})
		if len(result.Attempts) < mostCalls {
			return io.ErrUnexpectedEOF
		}
		return nil
	})
	result.End = time.Since(began).Seconds()
	return result
}

func main() {
	rand.Seed(1)
	results := make([][]run, len(cases))
	for i, c := range cases {
		for len(results[i]) < runs {
			results[i] = append(results[i], call(c))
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
