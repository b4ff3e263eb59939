// The tooltip on a field: what the field means, and then what the engine makes of it in this text.

import type { Extension, Text } from "@codemirror/state";
import { activateHover, type EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { element, prose } from "../dom";
import type { Explainer } from "../explainer";
import { fieldsAt, own } from "./fields";
import { placeAt } from "./place";

/** A key, and its value if that is a scalar. */
const ENTRY = /"?([\w./-]+)"?:(?=[\s"[{]|$)(?: *("[^"]*"|'[^']*'|[^\s,[\]{}#]+(?![^\s,\]}])))?/g;
/** A minified document is one line, so only this much around the pointer is searched. */
const REACH = 200;

function entryAt(doc: Text, position: number): { key: string; from: number; to: number } | undefined {
  const line = doc.lineAt(position);
  const start = Math.max(line.from, position - REACH);
  const [code = ""] = doc.sliceString(start, Math.min(line.to, position + REACH)).split(/(?:^|\s)#/);
  for (const { 0: whole, 1: key = "", index } of code.matchAll(ENTRY)) {
    const [from, to] = [start + index, start + index + whole.length];
    if (from <= position && position <= to) return { key, from, to };
  }
  return undefined;
}

export function hover(explainer: Explainer): Extension {
  const explain = async ({ state: { doc } }: EditorView, position: number): Promise<Tooltip | null> => {
    const entry = explainer.isAllowed() && entryAt(doc, position);
    if (!entry) return null;
    const line = doc.lineAt(position);
    const [meaning] = own(fieldsAt(placeAt(doc, entry.from)), entry.key) ?? [];
    const notes = (await explainer.notes([line.number], {})) ?? [];
    const isOfEntry = (at: number) => entry.from <= at && at <= entry.to;
    const details = notes.filter(({ column }) => isOfEntry(line.from + column - 1)).flatMap((note) => note.details);
    if (!meaning && details.length === 0) return null;
    const dom = element("div", { className: "meaning", role: "status" }, ...details.map(prose));
    if (meaning) dom.append(element("p", { className: details.length > 0 ? "aside" : "" }, meaning));
    return { pos: entry.from, end: entry.to, above: true, create: () => ({ dom }) };
  };
  const explainAtCursor = (view: EditorView): boolean => {
    activateHover(view, view.state.selection.main.head, 1, {
      until: ({ docChanged, selection }) => docChanged || !!selection,
    });
    return true;
  };
  return [hoverTooltip(explain, { hideOnChange: true }), keymap.of([{ key: "F1", run: explainAtCursor }])];
}
