// Completes the keys that podcalc reads, their values if those are few, and the unit of an amount.

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  completionStatus,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { type EditorView, keymap } from "@codemirror/view";
import { fieldsAt, own } from "./fields";
import { placeAt } from "./place";

const KEY_BEING_TYPED = /(?:^[ -]*|[{,] *)([a-zA-Z][\w./-]*)?$/;
const VALUE_BEING_TYPED = /([\w./-]+)"?: +["']?([\w./-]*)$/;
const IN_BYTES = /(^|\.)(memory|storage|ephemeral-storage|sizeLimit|hugepages-\w+)$/;
const BYTE_UNITS = { Mi: "mebibytes, 1024²", Gi: "gibibytes, 1024³", M: "megabytes, 1000²", G: "gigabytes, 1000³" };
/** No key or value is longer, and a minified document is one line. */
const REACH = 200;

function units(key: string, typed: string, isAskedFor: boolean): Completion[] {
  const [, number] = /^([\d.]+)[a-z]*$/i.exec(typed) ?? [];
  if (!number) return [];
  // A few whole CPUs are an ordinary amount, and need no unit.
  const mayBeMillis = /(^|\.)cpu$/.test(key) && (isAskedFor || Number(number) >= 10);
  const known: Record<string, string> = mayBeMillis
    ? { m: "thousandths of a CPU" }
    : IN_BYTES.test(key)
      ? BYTE_UNITS
      : {};
  return Object.entries(known).map(([unit, detail]) => ({ label: number + unit, detail }));
}

function result(position: number, typed: string, options: Completion[]): CompletionResult | null {
  const matching = options.filter(({ label }) => label.toLowerCase().startsWith(typed.toLowerCase()));
  // What is complete already needs no list in the way.
  if (matching.length === 0 || (matching.length === 1 && matching[0]?.label === typed)) return null;
  return { from: position - typed.length, options: matching, filter: false };
}

function complete({ state: { doc }, pos, explicit }: CompletionContext): CompletionResult | null {
  const line = doc.lineAt(pos);
  const before = doc.sliceString(Math.max(line.from, pos - REACH), pos);
  const isInsideWord = /[\w:]/.test(doc.sliceString(pos, pos + 1));
  if (isInsideWord || /(^|\s)#/.test(before)) return null;

  const value = VALUE_BEING_TYPED.exec(before);
  if (value) {
    const [whole, key = "", typed = ""] = value;
    const [, ...values] = own(fieldsAt(placeAt(doc, pos - whole.length)), key) ?? [];
    return result(pos, typed, [...values.map((label) => ({ label })), ...units(key, typed, explicit)]);
  }
  const [match, typed = ""] = KEY_BEING_TYPED.exec(before) ?? [];
  if (match === undefined || !(typed || explicit)) return null;
  const fields = Object.entries(fieldsAt(placeAt(doc, pos - typed.length)));
  return result(
    pos,
    typed,
    fields.map(([label, [info]]) => ({ label, info, apply: `${label}: ` })),
  );
}

function acceptWithTab(view: EditorView): boolean {
  if (completionStatus(view.state) !== "active") return false;
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

export const completion = [
  // Nothing is chosen at first, so that Enter after `cpu: 16` starts a new line and does not write `16m`.
  autocompletion({ override: [complete], selectOnOpen: false, icons: false, interactionDelay: 0 }),
  keymap.of([{ key: "Tab", run: acceptWithTab }]),
];
