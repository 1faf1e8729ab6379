-- A sync wave waits for an Application only if Applications have a health check.
local status = obj.status or {}
local health = status.health or {}
if health.status ~= "Healthy" then
  return { status = health.status or "Progressing", message = health.message or "" }
end

-- Since Argo CD 3.4, an Application's health leaves out what it has not created yet.
local operation = status.operationState or {}
local sync = (status.sync or {}).status
local unfinished = operation.phase == "Running" or (sync ~= "Synced" and sync ~= "OutOfSync")
for _, resource in ipairs(status.resources or {}) do
  -- An Application that does not prune stays OutOfSync until a person does.
  if resource.status == "OutOfSync" and not resource.requiresPruning then
    unfinished = true
  end
end
if not unfinished then
  return { status = "Healthy", message = health.message or "" }
end
if operation.phase == "Failed" or operation.phase == "Error" then
  return { status = "Degraded", message = operation.message or "" }
end
return { status = "Progressing", message = "The Application is not synced yet." }
