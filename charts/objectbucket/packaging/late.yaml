{{ include "lateObjects" . }}
