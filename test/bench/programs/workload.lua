-- Exercises the compiler, tables, strings, closures, coroutines, errors and the collector.
local function tree(depth) return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) } end
local function count(node) return node[1] and 1 + count(node[1]) + count(node[2]) or 1 end
for _ = 1, 8 do print(count(tree(15))) end

local words, seed = {}, 7
for at = 1, 60000 do
  seed = (seed * 1103515245 + 12345) % 2147483648
  words[at] = string.format('%x-%s', seed, ('ab'):rep(seed % 4))
end
table.sort(words)
local text = table.concat(words, ' ')
print(#text, words[1], words[#words], select(2, text:gsub('(%x+)%-(a?)', '%2%1')), text:upper():find('FF%-ABAB'))

local total = 0
for at = 1, 10000 do total = total + load(('local x = %d; for i = 1, 3 do x = x * i // 2 end; return x'):format(at))() end
print(total)

local squares = coroutine.wrap(function() for at = 1, math.huge do coroutine.yield(at * at) end end)
local vector = {}
vector.__add = function(a, b) return setmetatable({ x = a.x + b.x }, vector) end
local sum = setmetatable({ x = 0 }, vector)
for _ = 1, 300000 do sum = sum + { x = math.sqrt(squares()) } end
print(sum.x, pcall(error, 'expected', 0))
print(string.unpack('<i4z', string.pack('<i4z', -5, utf8.char(233, 8364))))
print(load(string.dump(function(a) return a << 3 | 1 end))(9))
