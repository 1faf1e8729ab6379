{{- $about := fromYaml `
objectbucket:
  description: S3 buckets as a self-service API.
  readme: A team orders a hardened S3 bucket with one field, costCenter.
tenantnamespace:
  description: One object gives a team its namespace.
  readme: An order is a namespace with a quota, network policies, Pod Security and the team's access.
configmapsync:
  description: Copies of a ConfigMap in other namespaces.
  readme: An order keeps a copy of one ConfigMap in each namespace that it lists or selects.
postgresdatabase:
  description: PostgreSQL databases as a self-service API.
  readme: A team orders a database with one field, costCenter, and gets a Secret to connect with.
backupschedule:
  description: Backups of PostgreSQL databases, with restic.
  readme: An order streams pg_dump into an ObjectBucket at set times, and a new PostgresDatabase can start from that.
` }}
{{- range $api := $p.apis }}{{ $name := print "configuration-" $api.name }}
---
# File: package/{{ $api.package }}/crossplane.yaml
apiVersion: meta.pkg.crossplane.io/v1
kind: Configuration
metadata:
  name: {{ $name }}
  annotations:
    meta.crossplane.io/maintainer: The function-objectbucket maintainers
    meta.crossplane.io/source: example.com/platform/function-objectbucket
    meta.crossplane.io/description: {{ (index $about $api.name).description }}
    meta.crossplane.io/readme: |
      Adds the {{ if $api.isNamespaced }}namespaced{{ else }}cluster-scoped{{ end }} {{ $api.kind }} of {{ $p.group }}.
      {{ (index $about $api.name).readme }}
      Orders wait for the settings in deploy/{{ $api.folder }}, which also has the rights and the policies.
spec:
  crossplane:
    version: ">=v2.4.0-0"
  dependsOn:
    - apiVersion: pkg.crossplane.io/v1
      kind: Function
      package: {{ $p.function.repository }}
      version: ">={{ $p.version }}"
    {{- range $b := $api.backends }}{{ range without ($b.providers | default list) "provider-family-aws" }}
    - apiVersion: pkg.crossplane.io/v1
      kind: Provider
      package: {{ (index $p.packages .).repository }}
      {{- /* A new major version may change the kinds that the function composes. */}}
      version: {{ ternary ">=v2.6.0, <v3.0.0" (print ">=" $p.version) (contains "-aws" .) | quote }}
    {{- end }}{{ end }}
---
# File: deploy/{{ $api.configurationFile }}
# Deleting this Configuration deletes the XRD, and that can delete every order.
apiVersion: pkg.crossplane.io/v1
kind: Configuration
{{ include "metadata" (list $api $name (include "neverPruned" .) (include "wave" 1)) }}
spec:
  package: {{ $p.registry }}/{{ $name }}:{{ $p.version }}
{{- end }}
