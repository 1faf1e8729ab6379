-- Argo CD's own checks call a Provider Degraded while it installs, which fails the
-- sync. They also call other packages Healthy before those have a status.
local conditions = {}
for _, condition in ipairs((obj.status or {}).conditions or {}) do
  conditions[condition.type] = condition
end

for _, name in ipairs({ "Installed", "Healthy" }) do
  local condition = conditions[name]
  if condition == nil or (condition.observedGeneration or obj.metadata.generation) ~= obj.metadata.generation then
    return { status = "Progressing", message = "Crossplane has not seen this version of the package yet." }
  end
  -- Crossplane reports a package that is starting and one that is broken in the same way.
  if condition.status ~= "True" then
    return { status = "Progressing", message = condition.message or condition.reason or "" }
  end
end
return { status = "Healthy", message = "" }
