#!lua
-- Takes a partition from its worker until a restore frees it, and sets its clock back.
local lease, state, outages = unpack(KEYS)
local held = redis.call('EXISTS', lease)
redis.call('SET', lease, ARGV[1])
redis.call('HSET', state, 'beat', ARGV[2], 'sequence', ARGV[3])
redis.call('DEL', outages)
if #ARGV > 3 then redis.call('RPUSH', outages, unpack(ARGV, 4)) end
return held
