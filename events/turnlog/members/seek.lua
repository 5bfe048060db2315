-- Names the match that a seek should try next.
-- KEYS: the pool. ARGV: player, the request's id, a match found closed or '', an unused match id,
-- and when a new pool expires.
local pool, player, id, closed, unused = KEYS[1], ARGV[1], ARGV[2], ARGV[3], ARGV[4]
local lobby = redis.call('HGET', pool, 'lobby')
if not lobby or lobby == closed then redis.call('HSET', pool, 'lobby', unused) end
if not lobby then redis.call('PEXPIREAT', pool, ARGV[5]) end

-- A request that comes again goes back to its match, where it may have a seat.
local last = redis.call('HMGET', pool, 'id:' .. player, 'match:' .. player)
if last[1] == id and last[2] ~= closed then return last[2] end
lobby = redis.call('HGET', pool, 'lobby')
redis.call('HSET', pool, 'id:' .. player, id, 'match:' .. player, lobby)
return lobby
