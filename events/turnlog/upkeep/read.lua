#!lua flags=no-writes
-- Reads matches, each as of one instant. KEYS: archived, deadlines, then for each id in ARGV its
-- log, secret, view and refusals. What is absent, of the wrong type or not the caller's to read
-- comes back as nil.
local function get(...)
  if not redis.acl_check_cmd(...) then return false end
  local value = redis.pcall(...)
  return not (type(value) == 'table' and value.err) and value
end

local function field(entry, name)
  local fields = entry[2]
  for i = 1, #fields, 2 do
    if fields[i] == name then return fields[i + 1] end
  end
  return false
end

local function data(entries)
  local all = {}
  for i, entry in ipairs(entries) do all[i] = field(entry, '__data__') or '' end
  return all
end

local matches = {}
for i, id in ipairs(ARGV) do
  local log, secret, view, refused = unpack(KEYS, 4 * i - 1, 4 * i + 2)
  local kind, entries, last_id = redis.call('TYPE', log).ok, {}, false
  if kind == 'stream' then
    entries = redis.call('XRANGE', log, '-', '+')
    local info = redis.call('XINFO', 'STREAM', log)
    for j = 1, #info, 2 do
      if info[j] == 'last-generated-id' then last_id = info[j + 1] end
    end
  end
  matches[i] = {
    kind, last_id, data(entries), #entries > 0 and field(entries[#entries], 'seal'),
    get('GET', secret), get('GET', view), data(get('XRANGE', refused, '-', '+') or {}),
    get('HGET', KEYS[1], id), get('ZSCORE', KEYS[2], id),
  }
end
return matches
