apiVersion: dapr.io/v1alpha1
kind: Resiliency
metadata: {name: checkout}
spec:
  policies:
    timeouts: {short: 2s}
    retries:
      payments: {policy: constant, duration: 1s, maxRetries: 3}
  targets:
    apps:
      payments: {retry: payments, timeout: short}
