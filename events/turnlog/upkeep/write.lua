-- Changes matches, each only if it is still as it was read. Redis never rolls a script back, so
-- all checks come before the first write. The caller puts a shebang in front.
local types, changes = unpack(cmsgpack.unpack(ARGV[1]))

local misfits = {}
for _, wanted in ipairs(types) do
  local kind = redis.call('TYPE', KEYS[wanted[1]]).ok
  if kind ~= 'none' and kind ~= wanted[2] then misfits[#misfits + 1] = KEYS[wanted[1]] end
end
if #misfits > 0 then return {'misfits', misfits} end

-- A change is {checks, writes}. A check is {answer, command, key's index, arguments...}.
local done = {}
for number, change in ipairs(changes) do
  done[number] = 1
  for _, check in ipairs(change[1]) do
    if redis.pcall(check[2], KEYS[check[3]], unpack(check, 4)) ~= check[1] then done[number] = 0 end
  end
end

-- A write is {command, key's index, arguments...}.
for number, change in ipairs(changes) do
  if done[number] == 1 then
    for _, write in ipairs(change[2]) do redis.call(write[1], KEYS[write[2]], unpack(write, 3)) end
  end
end
return {'ok', done}
