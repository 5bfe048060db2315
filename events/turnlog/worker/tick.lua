#!lua
-- Takes or renews a partition's lease, notes an outage, and queues the timeouts that are due.
-- A full Redis refuses it, so time in which no move could be stored counts as an outage.
local commands, lease, state, deadlines, outages = unpack(KEYS)
local worker, lease_ms, outage_ms, ahead_ms = ARGV[1], ARGV[2], ARGV[3] + 0, ARGV[4] + 0
local call = redis.call

local misfits = {}
for i, wanted in ipairs({'stream', 'string', 'hash', 'zset', 'list'}) do
  local kind = call('TYPE', KEYS[i]).ok
  if kind ~= 'none' and kind ~= wanted then misfits[#misfits + 1] = KEYS[i] end
end
if #misfits > 0 then return {'misfits', misfits} end

local holder = call('GET', lease)
if holder and holder ~= worker then return {'lease'} end
call('SET', lease, worker, 'PX', lease_ms)

local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local stored = call('HMGET', state, 'beat', 'cursor')
local beat, served = tonumber(stored[1]), tonumber(string.match(stored[2] or '', '^(%d+)%-%d+$'))
if stored[2] and not served then call('HDEL', state, 'cursor') end
call('HSET', state, 'beat', string.format('%d', now))
if beat and now - beat > outage_ms then
  call('RPUSH', outages, string.format('%d %d', beat, now))
  call('LTRIM', outages, -100, -1)
  -- Make every deadline due, so that each running clock is woken and given its time back.
  call('ZUNIONSTORE', deadlines, 1, deadlines, 'WEIGHTS', 0)
end

local backlog = call('XLEN', commands)
-- One id from the far future drags all later ids with it, until the stream is made anew.
if backlog == 0 and served and served > now + ahead_ms then call('DEL', commands) end
if backlog < 5000 then
  for _, match in ipairs(call('ZRANGE', deadlines, '-inf', now, 'BYSCORE', 'LIMIT', 0, 1000)) do
    local id = string.format('timeout-%d', now)
    local timeout = {id = id, match_id = match, command = {type = 'timeout'}}
    redis.pcall('XADD', commands, '*', '__data__', cjson.encode(timeout))
    -- The commit sets the real deadline. This one is for a timeout that gets lost.
    call('ZADD', deadlines, now + 30000, match)
  end
end
return {'ok', now, backlog, call('LRANGE', outages, 0, -1)}
