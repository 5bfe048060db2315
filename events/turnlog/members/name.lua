-- Gives a player a name, or with an empty entry drops theirs.
-- KEYS: entries, looks of names, looks of ids. ARGV: player, entry, the name's looks.
-- Returns 0, and changes nothing, if the name could pass for someone else.
local player, entry = ARGV[1], ARGV[2]
for at = 3, #ARGV do
  local holder = redis.call('HGET', KEYS[2], ARGV[at]) or redis.call('HGET', KEYS[3], ARGV[at])
  if holder and holder ~= player then return 0 end
end

local readable, old = pcall(cjson.decode, redis.call('HGET', KEYS[1], player))
for _, look in ipairs(readable and type(old) == 'table' and old.looks or {}) do
  redis.call('HDEL', KEYS[2], look)
end
for at = 3, #ARGV do redis.call('HSET', KEYS[2], ARGV[at], player) end
if entry == '' then
  redis.call('HDEL', KEYS[1], player)
else
  redis.call('HSET', KEYS[1], player, entry)
end
return 1
