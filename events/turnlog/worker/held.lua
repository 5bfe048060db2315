#!lua flags=no-writes
-- Gives the memory in use, its limit (0: none, or INFO is forbidden), and {matches, bytes} for
-- each player's open matches. The first key only leads a Cluster to the partition's server.
local info = redis.pcall('INFO', 'memory')
local function figure(name)
  return type(info) == 'string' and tonumber(string.match(info, '\n' .. name .. ':(%d+)')) or 0
end

local held = {figure('used_memory') - figure('mem_not_counted_for_evict'), figure('maxmemory')}
for i = 2, #KEYS do
  -- A key of the wrong type gives an error, which counts as empty. The commit sets it aside.
  local sizes, bytes = redis.pcall('HVALS', KEYS[i]), 0
  for _, size in ipairs(sizes) do bytes = bytes + (tonumber(size) or 0) end
  held[i + 1] = {#sizes, bytes}
end
return held
