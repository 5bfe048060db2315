#!lua
-- Notes that a worker is alive. Gives whether its subscription stands, the living workers, and
-- those that have just been found dead.
local roll, worker, lease_ms = KEYS[1], ARGV[1], ARGV[2]
local call = redis.call

local function is_subscribed(id)
  return (redis.pcall('PUBSUB', 'NUMSUB', roll .. ':' .. id)[2] or 0) > 0
end

local time = call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
if call('TYPE', roll).ok ~= 'zset' then call('DEL', roll) end
-- Half a millisecond marks a worker that was subscribed. Those of release 0.1.0 never are.
local subscribed = is_subscribed(worker)
call('ZADD', roll, string.format(subscribed and '%d.5' or '%d', now + lease_ms), worker)
call('ZREMRANGEBYSCORE', roll, '-inf', now)
call('PEXPIRE', roll, lease_ms)

local living, dead = {}, {}
local found = call('ZRANGE', roll, 0, -1, 'WITHSCORES')
for i = 1, #found, 2 do
  local id, marked = found[i], found[i + 1] % 1 > 0
  -- After a restart or a failover nobody is subscribed, and that says nothing of the others.
  if subscribed and marked and not is_subscribed(id) then
    call('ZREM', roll, id)
    table.insert(dead, id)
  else
    table.insert(living, id)
  end
end
return {subscribed, living, dead}
