# These are values for Crossplane's Helm chart.

# Without this, the chart's activation policy "default" turns on every kind of
# every provider.
provider:
  defaultActivations: []

args:
  # An order with a replica or many options causes more than 100 events before it
  # is Ready. At the default of 100, the circuit breaker would open and slow the
  # order for five minutes.
  - --circuit-breaker-burst=500
  # At the default of 100, many new orders at once can overload a small API server.
  # Crossplane then writes old conditions back, and orders lose Ready again.
  - --max-concurrent-reconciles=10

# deploy/alerts needs these metrics.
metrics:
  enabled: true
