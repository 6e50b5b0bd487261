# Replace `backend` with your service. Istio does not read Retry-After, so 429 is not retried.
# Checked against the source of Istio only, and not by running it.

apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  name: backend
spec:
  hosts: [backend]
  http:
    #if SPARES_WRITES
    - name: reads
      match: [{method: {regex: "GET|HEAD|OPTIONS"}}]
    #else
    - name: all
    #endif
      route: [{destination: {host: backend}}]
      #if MAX_TIME
      timeout: __MAX_TIME__s
      #endif
      retries:
        attempts: __RETRIES__
        #if DOES_RETRY
        retryOn: gateway-error,reset,connect-failure,refused-stream
        #if TIMEOUT
        perTryTimeout: __TIMEOUT__s
        #endif
        #if OWN_BACKOFF
        backoff: __BASE__s  # needs Istio 1.26 or later
        #endif
        #endif
    #if SPARES_WRITES
    - name: writes  # retried only if never begun; see --idempotent
      route: [{destination: {host: backend}}]
      #if MAX_TIME
      timeout: __MAX_TIME__s
      #endif
      retries:
        attempts: __RETRIES__
        #if DOES_RETRY
        retryOn: connect-failure,refused-stream
        #if TIMEOUT
        perTryTimeout: __TIMEOUT__s
        #endif
        #if OWN_BACKOFF
        backoff: __BASE__s  # needs Istio 1.26 or later
        #endif
        #endif
    #endif
