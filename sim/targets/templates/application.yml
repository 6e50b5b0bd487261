# Put @Retry(name = "backend") on one method that is safe to repeat. It retries connection errors,
# timeouts and 502 to 504 from RestClient or RestTemplate; for another client, list its exceptions.
# These settings cannot read Retry-After, so 429 is not retried.
#if BREAKER
# Add @CircuitBreaker with the same name.
#endif
#if TIMEOUT
# Add @TimeLimiter with the same name, which needs a method that returns a CompletableFuture. For
# one that blocks, set that timeout on the HTTP client.
#endif
# Checked against the source of resilience4j 2 only, and not by running it.

resilience4j:
  retry:
    instances:
      backend:
        maxAttempts: __CALLS__
        waitDuration: __WAIT_MS__ms
        enableExponentialBackoff: __IS_EXPONENTIAL__
        enableRandomizedWait: __IS_RANDOM__
        #if EXPONENTIAL
        exponentialBackoffMultiplier: __FACTOR__
        exponentialMaxWaitDuration: __MAX_WAIT_MS__ms
        #endif
        #if RANDOM
        randomizedWaitFactor: __SPREAD__
        #endif
        retryExceptions: &transient
          - java.net.SocketException
          - java.net.SocketTimeoutException
          - java.net.http.HttpTimeoutException
          - java.util.concurrent.TimeoutException
          - org.springframework.web.client.ResourceAccessException
          - org.springframework.web.client.HttpServerErrorException$BadGateway
          - org.springframework.web.client.HttpServerErrorException$ServiceUnavailable
          - org.springframework.web.client.HttpServerErrorException$GatewayTimeout
  #if BREAKER
  circuitbreaker:
    instances:
      backend:
        slidingWindowType: COUNT_BASED
        slidingWindowSize: __BREAKER_WINDOW__
        minimumNumberOfCalls: __BREAKER_WINDOW__
        failureRateThreshold: __BREAKER_PERCENT__
        waitDurationInOpenState: __BREAKER_OPEN_MS__ms
        permittedNumberOfCallsInHalfOpenState: 1
        recordExceptions: *transient
  #endif
  #if TIMEOUT
  timelimiter:
    instances:
      backend:
        timeoutDuration: __TIMEOUT_MS__ms
  #endif
