{{- /* Helm renders this file first. So a refusal of a value names it, and not some policy. */}}
{{- include "platform" . }}
