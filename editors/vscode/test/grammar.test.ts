// Tokenizes TSDL with the engine that VS Code uses.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const GRAMMAR = "syntaxes/tsdl.tmLanguage.json";
const VALID_CASES = "../../conformance/cases/tsdl/valid";

const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner,
    createOnigString,
  })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(GRAMMAR, "utf8"), GRAMMAR)),
});

/** The innermost scope of each token, and how many constructs are open at the end. */
async function tokenize(text: string) {
  const grammar = await registry.loadGrammar("source.tsdl");
  assert(grammar);
  const scopes = new Map<string, string | undefined>();
  let state = INITIAL;
  for (const line of text.split(/\r?\n/)) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    for (const token of tokens) scopes.set(line.slice(token.startIndex, token.endIndex), token.scopes.at(-1));
    state = ruleStack;
  }
  return { scopes, open: state.depth - 1 };
}

const EXPECTED: Record<string, Record<string, string>> = {
  "/* event {\n struct */ // enum": { " event {": "comment.block", " struct ": "comment.block", "// enum": "comment.line" },
  'name = "a\\"/*b"; id = 0x1FUL;': { '\\"': "constant.character", "/*b": "string", "0x1FUL": "constant.numeric" },
  'name = "unclosed\nevent {': { unclosed: "string", event: "keyword.other.block" },
  "typealias integer { signed = true; align = 8; } := u8;": {
    typealias: "keyword.other",
    integer: "storage.type",
    signed: "support.type.property-name",
    align: "support.type.property-name",
    true: "constant.language",
    u8: "entity.name.type",
  },
  "typealias u8 := unsigned char;": { u8: "entity.name.type", unsigned: "storage.type", char: "storage.type" },
  "stream { event.header := struct head { u8 le; } align(8); };": {
    stream: "keyword.other.block",
    "event.header": "support.type.property-name",
    head: "entity.name.type",
    u8: "entity.name.type",
    le: "variable.other",
    align: "keyword.other",
  },
  "map = clock.tick.value;": { clock: "variable.other" },
  "u16 structure[event_count2];": { structure: "variable.other", event_count2: "variable.other" },
  "enum mode : u8 { off, on = 1 ... 3 } state;": {
    mode: "entity.name.type",
    u8: "entity.name.type",
    off: "variable.other.enummember",
    on: "variable.other.enummember",
    "...": "keyword.operator",
    state: "variable.other.tsdl",
  },
  "enum : integer { size = 2; } { idle } state;": { size: "support.type.property-name", idle: "variable.other.enummember" },
  "enum mode state; variant <state> { string text; } body;": { variant: "storage.type", text: "variable.other.tsdl" },
};

for (const [text, expected] of Object.entries(EXPECTED)) {
  void test(JSON.stringify(text), async () => {
    const { scopes, open } = await tokenize(text);
    for (const [token, scope] of Object.entries(expected)) {
      assert(scopes.get(token)?.startsWith(scope), `${token} is ${String(scopes.get(token))}, not ${scope}`);
    }
    assert.equal(open, 0);
  });
}

void test("valid metadata leaves nothing open", async () => {
  const names = readdirSync(VALID_CASES).filter((name) => name.endsWith(".tsdl"));
  const texts = names.map((name) => readFileSync(join(VALID_CASES, name), "utf8"));
  // Metadata packets have binary headers.
  const plain = texts.filter((text) => !text.includes("\0"));
  assert(plain.length > 0);
  for (const text of plain) assert.equal((await tokenize(text)).open, 0, text);
});
