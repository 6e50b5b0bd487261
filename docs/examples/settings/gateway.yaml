apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: checkout}
spec:
  rules:
    - backendRefs: [{name: checkout, port: 80}]
      retry: {attempts: 2, backoff: 100ms, codes: [503]}
      timeouts: {request: 20s, backendRequest: 5s}
