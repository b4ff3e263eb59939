// The squiggles, and the fixes that they offer.

import { type Diagnostic, forEachDiagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import { type Markup, prose } from "./dom";

/** web/src/notices.rs is the other side. */
export interface Mark {
  notice: number;
  severity: Diagnostic["severity"];
  message: Markup;
  /** Their titles. */
  fixes: string[];
  /** The file's place among the engine's sources. */
  file: number;
  line: number;
  column: number;
  endColumn: number;
}

export type OnFix = (notice: number, choice: number) => void;

/** Without `onFix`, it offers no fixes. */
export function diagnosticOf(mark: Mark, doc: Text, onFix: OnFix | undefined): Diagnostic {
  const { from, to } = doc.line(mark.line);
  return {
    severity: mark.severity,
    message: mark.message.flatMap(Object.values).join(""),
    renderMessage: () => prose(mark.message),
    from: Math.min(from + mark.column - 1, to),
    to: Math.min(from + mark.endColumn - 1, to),
    actions: onFix && mark.fixes.map((name, choice) => ({ name, apply: () => onFix(mark.notice, choice) })),
  };
}

/** Of the marks on the cursor's line, the one at the cursor comes first. */
function fixAtCursor(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  const line = view.state.doc.lineAt(head);
  const fixes: (() => void)[] = [];
  forEachDiagnostic(view.state, ({ actions: [action] = [] }, from, to) => {
    if (!action || from < line.from || from > line.to) return;
    const fix = () => action.apply(view, from, to);
    if (from <= head && head <= to) fixes.unshift(fix);
    else fixes.push(fix);
  });
  fixes[0]?.();
  return fixes.length > 0;
}

export const fixKey = keymap.of([{ key: "Mod-.", run: fixAtCursor }]);
