-- What `.ci/neovim` does in the editor, in the two projects that `ctf2 init` wrote.

local function await(what, is_done)
  assert(vim.wait(10000, is_done, 10), ('waited in vain for %s: %s'):format(what, vim.inspect(vim.diagnostic.get(0))))
  io.write('ok: ', what, '\n')
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), '\n')
end

local function open(file)
  vim.cmd.edit(file)
  await('the server, in ' .. file, function()
    return #vim.lsp.get_clients({ bufnr = 0, name = 'ctf2' }) == 1
  end)
end

-- Makes a slip without saving it, and lets the quick fix undo it.
local function slip_and_fix(substitution, code)
  local before = text()
  vim.cmd('silent %substitute' .. substitution)
  await('one diagnostic, ' .. code, function()
    local found = vim.diagnostic.get(0)
    return #found == 1 and found[1].code == code
  end)
  local found = vim.diagnostic.get(0)[1]
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.lsp.buf.code_action({ context = { only = { 'quickfix' } }, apply = true })
  await('its quick fix', function()
    return text() == before and #vim.diagnostic.get(0) == 0
  end)
end

-- With several actions on offer, Neovim would wait for a person to choose.
vim.ui.select = function(actions, _, choose)
  choose(actions[1])
end

open('tsdl/metadata.tsdl')
await('highlighting', function()
  return vim.b.current_syntax == 'c'
end)
slip_and_fix([[/samples\[count/samples[cuont/]], 'unknown-field')

vim.fn.search('celsius')
vim.lsp.buf.hover()
await('a hover with the size of the field', function()
  local window = vim.b.lsp_floating_preview
  return window ~= nil and text(vim.api.nvim_win_get_buf(window)):find('32') ~= nil
end)

-- This file is valid only together with the first. Its é is one unit of UTF-16, and two bytes.
vim.fn.writefile({ 'event { name = door; id = 2; fields := struct { /* é */ uint8_t is_open; }; };\r' }, 'tsdl/door.tsdl')
vim.fn.writefile({ '[[metadata]]', 'files = ["metadata.tsdl", "door.tsdl"]' }, 'tsdl/ctf2.toml')
open('tsdl/door.tsdl')
slip_and_fix('/uint8_t/uitn8_t/', 'undeclared-type')

open('json/metadata.ctf2')
slip_and_fix('/class-id": "uptime/class-id": "uptmie/', 'unknown-clock')

vim.fn.writefile(vim.fn.readfile('tsdl/metadata.tsdl'), 'metadata')
open('metadata')
slip_and_fix([[/samples\[count/samples[cuont/]], 'unknown-field')
