// The hints at the ends of lines, and their switch. A hint is an attribute that CSS draws, so it is never copied.

import { type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { read, remove, write } from "../keeping/storage";
import { button } from "./dom";
import type { Explainer, Note } from "./explainer";

const SWITCHED_OFF = "podcalc.hints-off";
/** No more than these fit on a line. */
const MOST_ON_A_LINE = 4;

const setHints = StateEffect.define<DecorationSet>();
const shownHints = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(hints, { effects, changes, docChanged, startState }) {
    for (const effect of effects) if (effect.is(setHints)) return effect.value;
    if (!docChanged) return hints;
    const isUntouched = (from: number) => !changes.touchesRange(from, startState.doc.lineAt(from).to);
    return hints.update({ filter: isUntouched }).map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

function decorate(doc: Text, notes: Note[]): DecorationSet {
  const byLine = new Map<number, string[]>();
  for (const { line, hint } of notes.filter((note) => note.hint).sort((a, b) => a.column - b.column)) {
    byLine.set(line, [...(byLine.get(line) ?? []), hint]);
  }
  const ranges = [...byLine].map(([line, hints]) => {
    const shown = hints.length > MOST_ON_A_LINE ? [...hints.slice(0, MOST_ON_A_LINE), "…"] : hints;
    return Decoration.line({ attributes: { "data-hint": shown.join(" · ") } }).range(doc.line(line).from);
  });
  return Decoration.set(ranges, true);
}

export class Hints {
  readonly switch = button(() => this.toggle(), "Hints");
  readonly extension: Extension = [
    shownHints,
    // After an edit, it is the next answer that brings new hints.
    EditorView.updateListener.of(({ viewportChanged, docChanged }) => {
      if (viewportChanged && !docChanged) void this.refresh();
    }),
  ];
  private isOn: boolean;

  constructor(
    private readonly view: () => EditorView,
    private readonly explainer: Explainer,
    private readonly mayStore: boolean,
  ) {
    this.isOn = !(mayStore && read("localStorage", SWITCHED_OFF));
    this.switch.classList.add("hints-switch");
    this.switch.ariaPressed = String(this.isOn);
  }

  private get isWanted(): boolean {
    return this.isOn && this.explainer.isAllowed();
  }

  /** Asks only about the lines that are drawn, so a large input costs little more than a small one. */
  async refresh(): Promise<void> {
    if (!this.isWanted) return this.clear();
    const view = this.view();
    const { doc } = view.state;
    const lines = view.viewportLineBlocks.map((block) => doc.lineAt(block.from).number);
    const notes = await this.explainer.notes(lines, this);
    if (notes && this.isWanted) view.dispatch({ effects: setHints.of(decorate(doc, notes)) });
  }

  clear(): void {
    const view = this.view();
    if (view.state.field(shownHints).size > 0) view.dispatch({ effects: setHints.of(Decoration.none) });
  }

  private toggle(): void {
    this.isOn = !this.isOn;
    this.switch.ariaPressed = String(this.isOn);
    void this.refresh();
    if (!this.mayStore) return;
    if (this.isOn) remove("localStorage", SWITCHED_OFF);
    else write("localStorage", SWITCHED_OFF, {});
  }
}
