#!lua
-- Commits one batch. Redis never rolls a script back, so every check comes before the first
-- write. The shebang has a full Redis refuse the script whole.
local commands, lease, state, feed = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local worker, cursor, first, last, following, feed_length, logs, types, writes, replies =
  unpack(cmsgpack.unpack(ARGV[1]))
local call, pcall, keys = redis.call, redis.pcall, KEYS

local misfits = {}
for i = 1, #types, 2 do
  local kind = call('TYPE', keys[types[i]]).ok
  if kind ~= 'none' and kind ~= types[i + 1] then misfits[#misfits + 1] = keys[types[i]] end
end
if #misfits > 0 then return {'misfits', misfits} end

local holder = call('GET', lease)
local stored = call('HMGET', state, 'cursor', 'sequence')
local oldest = call('XRANGE', commands, '-', '+', 'COUNT', 1)[1]
if holder and holder ~= worker then return {'lease'} end -- guard: lease
if (stored[1] or '') ~= cursor then return {'cursor'} end -- guard: cursor
if not oldest or oldest[1] ~= first then return {'order'} end -- guard: order

-- A log is {its key's index (the view's is next), length, records, view, seal}.
local changed = {}
for number, log in ipairs(logs) do
  if pcall('XLEN', keys[log[1]]) ~= log[2] then changed[#changed + 1] = number end
end
if #changed > 0 then return {'changed', changed} end -- guard: length

local sequence = tonumber(stored[2])
if not sequence then
  local newest = call('XREVRANGE', feed, '+', '-', 'COUNT', 1)[1]
  sequence = newest and tonumber(string.match(newest[1], '%d+')) or 0
end

-- From here on nothing may raise. A log that refuses its next id fails alone.
local failed, failures, views, count = {}, {}, {}, 0
for number, log in ipairs(logs) do
  local key, records, seal = keys[log[1]], log[3], log[5]
  for i = 1, #records do
    local id, record, added = string.format('%d-0', log[2] + i), records[i]
    if seal and i == #records then
      added = pcall('XADD', key, id, '__data__', record, 'seal', seal)
    else
      added = pcall('XADD', key, id, '__data__', record)
    end
    if added ~= id then
      failed[number], failures[#failures + 1] = true, number
      break
    end
    sequence = sequence + 1
    pcall('XADD', feed, string.format('%d-0', sequence), '__data__', record)
  end
  if log[4] and not failed[number] then
    views[count + 1], views[count + 2], count = keys[log[1] + 1], log[4], count + 2
  end
end
if count > 0 then call('MSET', unpack(views)) end

-- Replies are {key's index, {log's number, reply, ...}}.
for _, stream in ipairs(replies) do
  local key, items = keys[stream[1]], stream[2]
  for i = 1, #items, 2 do
    if not failed[items[i]] then pcall('XADD', key, '*', '__data__', items[i + 1]) end
  end
end

-- Any other write is {log's number, command, key's index, arguments...}.
for _, write in ipairs(writes) do
  if not failed[write[1]] then pcall(write[2], keys[write[3]], unpack(write, 4)) end
end

pcall('XTRIM', feed, 'MAXLEN', '~', feed_length)
call('HSET', state, 'cursor', last, 'sequence', string.format('%d', sequence))
call('XTRIM', commands, 'MINID', following or last)
if not following then call('XDEL', commands, last) end
return {'ok', failures}
