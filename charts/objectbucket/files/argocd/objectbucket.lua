-- Argo CD does not load the string library by default, so this script does not use it.
local function health(status, message)
  return { status = status, message = message }
end

local function cause(condition)
  if condition.message == nil or condition.message == "" then
    return condition.reason or ""
  end
  return (condition.reason or "") .. ": " .. condition.message
end

local conditions = { Synced = {}, Ready = {}, Provisioned = {} }
for _, condition in ipairs((obj.status or {}).conditions or {}) do
  conditions[condition.type] = condition
end
local synced, ready, provisioned = conditions.Synced, conditions.Ready, conditions.Provisioned

if (obj.metadata.annotations or {})["crossplane.io/paused"] == "true" then
  return health("Suspended", "The annotation crossplane.io/paused is set.")
end
if obj.metadata.deletionTimestamp ~= nil then
  return health("Progressing", "The order is being deleted.")
end
if synced.observedGeneration ~= obj.metadata.generation or synced.status == nil then
  return health("Progressing", "Crossplane has not seen this version of the order yet.")
end

local stuck = { InvalidOrder = true, InvalidSettings = true, ProviderError = true, BackupFailed = true }
if stuck[provisioned.reason or ""] then
  return health("Degraded", cause(provisioned))
end
if synced.status ~= "True" then
  return health("Degraded", cause(synced))
end
if provisioned.reason == "TakeOverRequired" then
  return health("Suspended", cause(provisioned))
end
if provisioned.status == "False" then
  return health("Progressing", cause(provisioned))
end
if ready.status ~= "True" or provisioned.status ~= "True" then
  return health("Progressing", "The order is not ready yet. " .. (ready.message or ""))
end
-- If the order is edited during a run, that run's conditions get the new generation.
if obj.status.provisionedGeneration ~= obj.metadata.generation then
  return health("Progressing", "The function has not seen this version of the order yet.")
end
return health("Healthy", cause(provisioned))
