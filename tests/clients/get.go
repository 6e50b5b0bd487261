// Gets a URL under the exported policy. The path /bug makes the operation itself fail afterwards.
package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"

	policy "check/policy"
)

func main() {
	client := http.Client{Transport: &http.Transport{}} // which takes no proxy
	err := policy.Retry(context.Background(), func(ctx context.Context) error {
		request, _ := http.NewRequestWithContext(ctx, "GET", os.Args[1], nil)
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if strings.HasSuffix(os.Args[1], "/bug") {
			return errors.New("a bug")
		}
		if _, err := io.ReadAll(response.Body); err != nil {
			return err
		}
		return policy.CheckResponse(response)
	})
	if err != nil {
		os.Exit(1)
	}
}
