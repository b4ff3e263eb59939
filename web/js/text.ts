// The editor's text is a tree of lines. Joining megabytes of it is slow, so the engine and the draft share one copy.

import type { FileEntry } from "./files";

/** The same object for as long as the text is unchanged. */
export type Text = string | { toString(): string; length: number; files?: FileEntry[] };

const joined = new WeakMap<object, string>();

export function whole(text: Text): string {
  if (typeof text === "string") return text;
  const string = joined.get(text) ?? text.toString();
  joined.set(text, string);
  return string;
}
