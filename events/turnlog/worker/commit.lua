#!lua
-- Commits one batch. Redis never rolls a script back, so every check comes before the first
-- write. The shebang has a full Redis refuse the script whole.
local commands, lease, state, feed = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local worker, cursor, first, last, following, feed_length, replies_kept, replies_ms,
  logs, lengths, counts, seals, types, writes, replies = unpack(cmsgpack.unpack(ARGV[1]))
-- The other arguments are each log's new records and its view, then the replies. Lua hashes every
-- byte of each string that it makes, so inside the first they would cost twice.
local call, pcall, keys, texts = redis.call, redis.pcall, KEYS, ARGV

local misfits = {}
for i = 1, #types, 2 do
  local kind = call('TYPE', keys[types[i]]).ok
  if kind ~= 'none' and kind ~= types[i + 1] then misfits[#misfits + 1] = keys[types[i]] end
end
if #misfits > 0 then return {'misfits', misfits} end -- guard: type

local holder = call('GET', lease)
local stored = call('HMGET', state, 'cursor', 'sequence')
local oldest = call('XRANGE', commands, '-', '+', 'COUNT', 1)[1]
if holder and holder ~= worker then return {'lease'} end -- guard: lease
if (stored[1] or '') ~= cursor then return {'cursor'} end -- guard: cursor
if not oldest or oldest[1] ~= first then return {'order'} end -- guard: order

-- Log n has its key at logs + 2n - 1, and its view's next.
local changed = {}
for n = 1, #lengths do
  if pcall('XLEN', keys[logs + 2 * n - 1]) ~= lengths[n] then changed[#changed + 1] = n end
end
if #changed > 0 then return {'changed', changed} end -- guard: length

local sequence = tonumber(stored[2])
if not sequence then
  local newest = call('XREVRANGE', feed, '+', '-', 'COUNT', 1)[1]
  sequence = newest and tonumber(string.match(newest[1], '%d+')) or 0
end

-- From here on nothing may raise. A log that refuses its next id fails alone.
local failed, failures, views, count, taken = {}, {}, {}, 0, 1
for n = 1, #lengths do
  local key, added = keys[logs + 2 * n - 1], counts[n]
  for i = 1, added do
    local record, id = texts[taken + i]
    if i == added and seals[n] then
      id = pcall('XADD', key, lengths[n] + i, '__data__', record, 'seal', seals[n])
    else
      id = pcall('XADD', key, lengths[n] + i, '__data__', record)
    end
    if type(id) ~= 'string' then
      failed[n], failures[#failures + 1] = true, n
      break
    end
    sequence = sequence + 1
    pcall('XADD', feed, sequence, '__data__', record)
  end
  taken = taken + added + 1
  if texts[taken] ~= '' and not failed[n] then
    views[count + 1], views[count + 2], count = keys[logs + 2 * n], texts[taken], count + 2
  end
end
if count > 0 then call('MSET', unpack(views)) end

-- A stream of replies is {its key's index, {each reply's log}}.
for _, stream in ipairs(replies) do
  local key, about = keys[stream[1]], stream[2]
  for i = 1, #about do
    if not failed[about[i]] then pcall('XADD', key, '*', '__data__', texts[taken + i]) end
  end
  taken = taken + #about
  pcall('XTRIM', key, 'MAXLEN', '~', replies_kept)
  pcall('PEXPIRE', key, replies_ms)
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
