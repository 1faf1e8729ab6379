#!/bin/sh
# Waits until every order in a namespace is in effect as it is now written.
#
# kubectl wait cannot do this. An order stays Ready after a refused edit, and
# Crossplane raises an order's generation by itself.
set -eu

namespace=${1:?usage: wait-for-orders.sh NAMESPACE [SECONDS]}
deadline=$(($(date +%s) + ${2:-600}))
kinds=objectbuckets.{{ $p.group }}
{{- if $p.api.postgresdatabase.enabled }}
kinds=$kinds,postgresdatabases.{{ $p.group }}
{{- end }}
{{- if $p.api.backupschedule.enabled }}
kinds=$kinds,backupschedules.{{ $p.group }}
{{- end }}
fields='{range .items[*]}{.kind}{" "}{.metadata.name}{"\t"}{.metadata.generation}{"\t"}{.status.provisionedGeneration}{"\t"}'
fields=$fields'{.status.conditions[?(@.type=="Ready")].status}{"\t"}{.status.conditions[?(@.type=="Provisioned")].reason}{"\t"}'
fields=$fields'{.status.conditions[?(@.type=="Provisioned")].message}{"\n"}{end}'

while :; do
  orders=$(kubectl get "$kinds" --namespace "$namespace" --output "jsonpath=$fields")
  if [ -z "$orders" ]; then
    echo "The namespace $namespace has no orders." >&2
    exit 1
  fi
  waiting=$(printf '%s\n' "$orders" | awk -F '\t' 'NF > 1 && ($2 != $3 || $4 != "True") {
    print $1 ": " ($5 == "" || $5 == "Available" ? "Crossplane has not finished this version of the order." : $5 ": " $6)
  }')
  if [ -z "$waiting" ]; then
    exit 0
  fi
  if [ "$(date +%s)" -ge "$deadline" ]; then
    printf '%s\n' "$waiting" >&2
    exit 1
  fi
  sleep 2
done
