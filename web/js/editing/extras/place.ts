// Where in a manifest a position is. It goes by indentation and brackets, because half-typed YAML does not parse.

import type { Text } from "@codemirror/state";

export interface Place {
  /** Empty in a fragment. */
  kind: string;
  /** The keys above the position, outermost first. */
  path: string[];
}

/** Each look stops after this many lines, or characters of one line, so that a large input costs no more. */
const REACH = 2000;
/** The indentation, with any dashes of a list, and then the key. */
const BLOCK_KEY = /^([ -]*)"?([\w./-]+)"?:(?:\s|$)/;
const FLOW_TOKEN = /"?([\w./-]+)"?:(?=[\s[{"])|"[^"]*"|'[^']*'|[[\]{},]/g;
const KIND = /^(?:[ -]*|\{.*?)"?kind"?: *"?(\w+)/;

const indentOf = (text: string): number => text.search(/[^ -]|$/);

/** The keys whose brackets are still open at the end of `text`. */
function flowPath(text: string): string[] {
  const open: string[] = [];
  let key = "";
  for (const [token, name] of text.matchAll(FLOW_TOKEN)) {
    if (token === "{" || token === "[") open.push(key);
    if (token === "}" || token === "]") open.pop();
    key = name ?? "";
  }
  return open.filter(Boolean);
}

/** The `kind` among the keys that have this indentation, in the mapping around this line. */
function kindBeside(doc: Text, line: number, indent: number): string {
  for (const step of [-1, 1]) {
    for (let number = line; number >= 1 && number <= doc.lines && Math.abs(number - line) < REACH; number += step) {
      const { text } = doc.line(number);
      if (/^\s*(#|$)/.test(text)) continue;
      const startsItem = indentOf(text) === indent && text.slice(0, indent).includes("-");
      if (text.startsWith("---") || indentOf(text) < indent || (startsItem && number > line)) break;
      const kind = indentOf(text) === indent && KIND.exec(text.slice(0, REACH))?.[1];
      if (kind) return kind;
      if (startsItem) break;
    }
  }
  return "";
}

export function placeAt(doc: Text, position: number): Place {
  const line = doc.lineAt(position);
  const before = doc.sliceString(Math.max(line.from, position - REACH), position);
  const path = flowPath(before);
  let outermost = { number: line.number, indent: indentOf(before) };
  for (let number = line.number - 1; number >= Math.max(line.number - REACH, 1) && outermost.indent > 0; number--) {
    const { text } = doc.line(number);
    if (text.startsWith("---")) break;
    const [, dashes = "", key] = BLOCK_KEY.exec(text) ?? [];
    if (!key || dashes.length >= outermost.indent) continue;
    // Each item of a List is an object of its own.
    if (key === "items" && kindBeside(doc, outermost.number, outermost.indent)) break;
    path.unshift(key);
    outermost = { number, indent: dashes.length };
  }
  return { kind: kindBeside(doc, outermost.number, outermost.indent), path };
}
