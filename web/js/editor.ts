// All that podcalc knows of CodeMirror.

import { defaultKeymap, history, historyKeymap, isolateHistory, undo } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { sliders } from "./sliders";
import { whole } from "./text";

interface Mark {
  severity: Diagnostic["severity"];
  message: string;
  line: number;
  column: number;
  endColumn: number;
}

export interface TextEdit {
  line: number;
  column: number;
  endColumn: number;
  text: string;
}

const highlight = StateEffect.define<number[]>();
const litLine = Decoration.line({ class: "lit" });
const litLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(lit, { effects, docChanged, state: { doc } }) {
    const lines = effects.find((effect) => effect.is(highlight))?.value as number[] | undefined;
    if (!lines) return docChanged ? Decoration.none : lit;
    const present = lines.filter((line) => line >= 1 && line <= doc.lines);
    return Decoration.set(
      present.map((line) => litLine.range(doc.line(line).from)),
      true,
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** CodeMirror parses all that comes before the lines on screen, in tasks of 100 ms. So a long text stays plain. */
const MOST_PARSED_CHARACTERS = 500_000;
const [language, parsed, plain] = [new Compartment(), yaml(), []];
const languageFor = ({ length }: { length: number }) => (length > MOST_PARSED_CHARACTERS ? plain : parsed);
const followsLength = EditorState.transactionExtender.of(({ startState, newDoc }) =>
  language.get(startState) === languageFor(newDoc) ? null : { effects: language.reconfigure(languageFor(newDoc)) },
);

export class Editor {
  private readonly view: EditorView;

  /** `onChange` is told whether nothing of the old text is left. */
  constructor(parent: HTMLElement, text: string, readOnly: boolean, onChange: (replaced: boolean) => void) {
    this.view = new EditorView({
      parent,
      doc: text,
      extensions: [
        lineNumbers(),
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        language.of(languageFor(text)),
        followsLength,
        syntaxHighlighting(classHighlighter),
        litLines,
        sliders,
        EditorState.readOnly.of(readOnly),
        placeholder("Paste Kubernetes YAML or JSON, or drop files here."),
        EditorView.contentAttributes.of({ "aria-label": "Kubernetes YAML", tabindex: "0" }),
        // The app reads dropped files, because it knows their encodings.
        EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
        EditorView.updateListener.of(({ docChanged, changes, startState }) => {
          if (!docChanged) return;
          let removed = 0;
          changes.iterChangedRanges((from, to) => {
            removed += to - from;
          });
          // Not at once, because the app may be in the middle of the call that made this change.
          queueMicrotask(() => onChange(removed === startState.doc.length));
        }),
      ],
    });
  }

  get document(): Text {
    return this.view.state.doc;
  }

  text(): string {
    return whole(this.document);
  }

  replace(text: string): void {
    this.edit(0, text);
  }

  /** Adds `text` as a further document. */
  append(text: string): void {
    const { length, lines } = this.document;
    const separator = this.document.line(lines).length === 0 ? "---\n" : "\n---\n";
    this.edit(length, length === 0 ? text : separator + text);
  }

  apply(edits: TextEdit[]): void {
    const changes = edits.map(({ line, column, endColumn, text }) => {
      const { from } = this.document.line(line);
      return { from: from + column - 1, to: from + endColumn - 1, insert: text };
    });
    const effects = EditorView.scrollIntoView(changes[0]?.from ?? 0, { y: "center" });
    this.view.dispatch({ changes, effects, annotations: isolateHistory.of("full") });
  }

  destroy(): void {
    this.view.destroy();
  }

  undo(): void {
    undo(this.view);
  }

  /** `marks` is a list of `Mark` in JSON. */
  mark(marks: string): void {
    const shown = (JSON.parse(marks) as Mark[]).filter(({ line }) => line >= 1 && line <= this.document.lines);
    const diagnostics = shown.map(({ severity, message, line, column, endColumn }) => {
      const { from, to } = this.document.line(line);
      return { severity, message, from: Math.min(from + column - 1, to), to: Math.min(from + endColumn - 1, to) };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  highlight(lines: Uint32Array): void {
    this.view.dispatch({ effects: highlight.of([...lines]) });
  }

  goTo(line: number): void {
    const { to } = this.document.line(Math.min(Math.max(line, 1), this.document.lines));
    this.view.dispatch({ selection: { anchor: to }, effects: EditorView.scrollIntoView(to, { y: "center" }) });
    this.view.focus();
  }

  private edit(from: number, insert: string): void {
    this.view.dispatch({
      changes: { from, to: this.document.length, insert },
      selection: { anchor: from },
      effects: EditorView.scrollIntoView(from, { y: "start" }),
      annotations: isolateHistory.of("full"),
    });
  }
}
