#!lua
-- Puts a mended draft in the place of a results stream, with what was added to that meanwhile
-- and with its consumer groups. ARGV: the last id copied, how many were, and the draft's length.
local results, draft = KEYS[1], KEYS[2]
local call = redis.call

local added = call('XRANGE', results, '(' .. ARGV[1], '+')
if call('XLEN', results) ~= ARGV[2] + #added or call('XLEN', draft) ~= ARGV[3] + 0 then
  return 0 -- Another rebuild got there first.
end

-- Only the draft is written to until the last step, so a failure changes nothing.
for _, entry in ipairs(added) do call('XADD', draft, entry[1], unpack(entry[2])) end
for _, fields in ipairs(call('EXISTS', results) == 1 and call('XINFO', 'GROUPS', results) or {}) do
  local group = {}
  for i = 1, #fields, 2 do group[fields[i]] = fields[i + 1] end
  call('XGROUP', 'CREATE', draft, group['name'], group['last-delivered-id'])
  for _, held in ipairs(call('XPENDING', results, group['name'], '-', '+', group['pending'])) do
    call('XCLAIM', draft, group['name'], held[2], 0, held[1], 'FORCE', 'JUSTID')
  end
end
call('PERSIST', draft)
call('RENAME', draft, results)
return 1
