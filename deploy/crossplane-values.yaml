# These are values for Crossplane's Helm chart.

# Without this, the chart's activation policy "default" turns on every kind of
# every provider.
provider:
  defaultActivations: []

# An order with a replica or many options causes more than 100 events before it
# is Ready. At the default of 100, the circuit breaker would open and slow the
# order for five minutes.
args:
  - --circuit-breaker-burst=500

# deploy/alerts needs these metrics.
metrics:
  enabled: true
