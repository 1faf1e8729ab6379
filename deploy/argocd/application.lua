-- A sync wave waits for an Application only if Applications have a health check.
local health = (obj.status or {}).health or {}
return { status = health.status or "Progressing", message = health.message or "" }
