#!lua flags=allow-oom
-- Sets fields of a webhook's progress; an empty value deletes one. A full Redis takes it too, or
-- else it would stop all delivery.
local hooks, lease, key, id, sender = KEYS[1], KEYS[2], KEYS[3], ARGV[1], ARGV[2]
if redis.call('HEXISTS', hooks, id) == 0 then return end
if sender ~= '' and (redis.call('GET', lease) or sender) ~= sender then return end
for i = 3, #ARGV, 2 do
  if ARGV[i + 1] == '' then
    redis.call('HDEL', key, ARGV[i])
  else
    redis.call('HSET', key, ARGV[i], ARGV[i + 1])
  end
end
