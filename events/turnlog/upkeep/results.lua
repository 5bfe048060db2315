#!lua
-- Adds results under their own ids. Those that an earlier try has added are passed over.
for i = 1, #ARGV, 2 do
  if #redis.call('XRANGE', KEYS[1], ARGV[i], ARGV[i]) == 0 then
    redis.call('XADD', KEYS[1], ARGV[i], '__data__', ARGV[i + 1])
  end
end
