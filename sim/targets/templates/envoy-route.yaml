# Put it under the route's `route:`. By default a cluster's circuit breaker allows only 3 retries at
# a time, and stream_idle_timeout ends a request that has had no answer for 5 minutes.
# Checked against the source of Envoy only, and not by running it.

#if MAX_TIME
timeout: __MAX_TIME__s
#else
timeout: 0s  # none; the default of 15 s would cut the retries short
#endif
retry_policy:
  retry_on: gateway-error,reset,connect-failure,refused-stream,retriable-status-codes
  retriable_status_codes: [429]
  num_retries: __RETRIES__
  #if TIMEOUT
  per_try_timeout: __TIMEOUT__s
  #endif
  retry_back_off:
    base_interval: __BASE__s
    max_interval: __CAP_OR_LONGEST__s
  rate_limited_retry_back_off:
    reset_headers: [{name: Retry-After, format: SECONDS}]
    max_interval: 86400s  # a longer Retry-After is ignored, and the retry comes too soon
  #if SPARES_WRITES
  retriable_request_headers:  # with --idempotent, a POST is retried too
    - name: ":method"
      string_match: {safe_regex: {regex: "GET|HEAD|OPTIONS"}}
  #endif
