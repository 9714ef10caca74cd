-- For wrk. Asks for another row each time. The arguments are a path with %d in it, the number of rows, and the first.
local path, rows, asked

function init(args)
  path, rows, asked = args[1], tonumber(args[2]), tonumber(args[3])
end

function request()
  asked = asked + 1
  local row = 2 + (asked * 7919) % (rows - 1)
  return wrk.format(nil, string.format(path, row, row))
end
