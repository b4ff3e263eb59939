// The editor: one CodeMirror view, which shows one of the open files at a time.

import { isolateHistory, undo } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, type Transaction, type TransactionSpec } from "@codemirror/state";
import { EditorView, placeholder } from "@codemirror/view";
import { basics, highlight } from "./editing/basics";
import { element } from "./editing/dom";
import type { Explainer, Note } from "./editing/explainer";
import { loadExtras } from "./editing/extras-source";
import { Hints } from "./editing/hints";
import type { EngineInspector } from "./editing/inspector";
import { diagnosticOf, fixKey, type Mark, type OnFix } from "./editing/marks";
import { slider } from "./editing/slider";
import { splitter } from "./editing/splitter";
import { LINES_PER_FILE, SEPARATOR, split, type Texts } from "./files";
import { alone, type OpenFile, OpenFiles, type Snapshot } from "./open-files";
import { whole } from "./text";

export interface Setting {
  readOnly: boolean;
  /** False in an element or a frame. */
  mayStore: boolean;
  inspector: EngineInspector;
  /** Gets the files as a keystroke leaves them, before the editor has drawn it. */
  onKeystroke(document: Snapshot): void;
}

export interface TextEdit {
  file: number;
  line: number;
  column: number;
  endColumn: number;
  text: string;
}

const extrasSlot = new Compartment();

/** A line of a view has room for 64 files. */
const MOST_FILES = 40;
const PLACEHOLDER = "Paste Kubernetes YAML or JSON, or drop files here.";

const isKeystroke = (transaction: Transaction): boolean =>
  transaction.docChanged && (transaction.isUserEvent("input.type") || transaction.isUserEvent("delete"));

export class Editor {
  private readonly view: EditorView;
  private readonly files: OpenFiles;
  private active: OpenFile;
  private marks: Mark[] = [];
  private pendingChange: { replaced: boolean } | undefined;
  private onFix: OnFix | undefined;
  private mayExplain = false;
  private isDestroyed = false;
  private extras: Extension = [];
  private hasAskedForExtras = false;
  private readonly controls = element("div", { className: "editor-controls" });
  private readonly hints: Hints;
  private readonly explainer: Explainer = {
    isAllowed: () => this.mayExplain,
    notes: (lines, asker) => this.notes(lines, asker),
    outline: () => this.setting.inspector.outline(),
    goTo: (line) => this.goTo(line),
  };

  /** `onChange` is told whether nothing of the old workloads is left. */
  constructor(
    parent: HTMLElement,
    texts: Texts,
    private readonly setting: Setting,
    private readonly onChange: (replaced: boolean) => void,
  ) {
    this.hints = new Hints(() => this.view, this.explainer, setting.mayStore);
    const { cluster, workloads } = split(texts);
    this.files = new OpenFiles(cluster, workloads, (text) => this.createState(text));
    this.active = this.firstFile;
    this.view = new EditorView({
      parent,
      state: this.active.state,
      dispatchTransactions: (transactions) => this.update(transactions),
    });
    this.controls.append(this.hints.switch);
    parent.append(this.controls, splitter(parent.closest(".panes") ?? parent));
  }

  private update(transactions: readonly Transaction[]): void {
    const last = transactions.at(-1);
    if (last && isKeystroke(last)) {
      this.active.state = last.state;
      this.setting.onKeystroke(this.document);
    }
    this.view.update(transactions);
  }

  private createState(doc: string): EditorState {
    return EditorState.create({
      doc,
      extensions: [
        basics(doc),
        slider,
        fixKey,
        this.hints.extension,
        extrasSlot.of(this.extras),
        EditorState.readOnly.of(this.setting.readOnly),
        placeholder(PLACEHOLDER),
        EditorView.contentAttributes.of({ "aria-label": "Kubernetes YAML", tabindex: "0" }),
        // The app reads dropped files, because it knows their encodings.
        EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
        EditorView.updateListener.of(({ docChanged, changes, startState, state }) => {
          this.active.state = state;
          if (!docChanged) return;
          let removed = 0;
          changes.iterChangedRanges((from, to) => {
            removed += to - from;
          });
          const isOnlyFile = this.files.workloads.length === 1 && this.active === this.firstFile;
          this.changed(isOnlyFile && removed === startState.doc.length);
        }),
      ],
    });
  }

  /** Not at once, because the app may be in the middle of the call that made this change. Several are told as one. */
  private changed(replaced: boolean): void {
    if (this.pendingChange) {
      this.pendingChange.replaced ||= replaced;
      return;
    }
    const change = { replaced };
    this.pendingChange = change;
    queueMicrotask(() => {
      this.pendingChange = undefined;
      this.onChange(change.replaced);
    });
  }

  private get firstFile(): OpenFile {
    return this.files.workloads[0] ?? this.files.cluster;
  }

  get document(): Snapshot {
    return this.files.snapshot;
  }

  /** Of all files, the cluster's included. */
  text(): string {
    return whole(this.document);
  }

  texts(): Texts {
    return { text: this.text(), files: this.document.files };
  }

  /** `Texts` in JSON. */
  savedTexts(): string {
    return JSON.stringify(this.texts());
  }

  workloadsText(): string {
    return this.files.workloads.map((file) => file.state.doc).join(SEPARATOR);
  }

  clusterText(): string {
    return whole(this.files.cluster.state.doc);
  }

  /** In JSON, for web/src/file_tabs.rs. The cluster's is the last. */
  tabs(): string {
    const tab = (file: OpenFile) => ({
      name: file.name,
      isOpen: file === this.active,
      isEmpty: !file.state.doc.length,
    });
    return JSON.stringify(this.files.all.map(tab));
  }

  showTab(index: number): void {
    this.show(this.files.all[index] ?? this.active);
  }

  /** Replaces the workloads with one text, and leaves the cluster. */
  replace(text: string): void {
    this.replaceAll({ text });
  }

  /** The open tab stays open. */
  rewriteFirstFile(text: string): void {
    this.write(this.firstFile, 0, text);
  }

  /** The cluster stays, unless `texts` bring their own. */
  replaceAll(texts: Texts): void {
    const { cluster, workloads } = split(texts);
    if (cluster) this.setCluster(cluster);
    const [first, ...others] = workloads;
    const kept = Object.assign(this.firstFile, { name: first?.name ?? "" });
    this.files.workloads = [kept, ...others.map((file) => this.files.create(file))];
    this.show(kept);
    this.write(kept, 0, first?.text ?? "");
    this.changed(true);
  }

  setCluster(text: string): void {
    if (text !== this.clusterText()) this.write(this.files.cluster, 0, text);
  }

  /** Gives the file a tab, or the tab that has its name. While the cluster's tab is open, it is added there. */
  addFile(name: string, text: string): void {
    const { workloads, cluster } = this.files;
    const namesake = name ? workloads.find((file) => file.name === name) : undefined;
    if (name && (this.active === cluster || (!namesake && workloads.length >= MOST_FILES))) {
      this.append(text);
      return;
    }
    const file = namesake ?? this.files.create({ name: name || `untitled-${this.unusedNumber()}.yaml`, text: "" });
    if (!namesake && workloads.length < MOST_FILES) workloads.push(file);
    if (!workloads.includes(file)) return;
    this.show(file);
    this.write(file, 0, text);
    this.changed(false);
  }

  private unusedNumber(): number {
    let number = 2;
    while (this.files.workloads.some((file) => file.name === `untitled-${number}.yaml`)) number++;
    return number;
  }

  /** Gives the file that was closed. The last one stays. */
  closeTab(index: number): Texts | undefined {
    const { workloads } = this.files;
    const [file] = workloads.length > 1 ? workloads.splice(index, 1) : [];
    if (!file) return undefined;
    if (file === this.active) this.show(workloads[index] ?? this.firstFile);
    this.changed(false);
    return alone(file);
  }

  fileNamed(name: string): Texts | undefined {
    const file = this.files.workloads.find((file) => file.name === name);
    return file && alone(file);
  }

  /** Adds `text` to the open file, as a further document. */
  append(text: string): void {
    const { doc } = this.active.state;
    const separator = doc.line(doc.lines).length === 0 ? "---\n" : SEPARATOR;
    this.write(this.active, doc.length, doc.length === 0 ? text : separator + text);
  }

  /** Opens the cluster's tab, and adds `text` there. */
  appendToCluster(text: string): void {
    this.show(this.files.cluster);
    this.append(text);
  }

  /** Opens the file of the first edit. */
  apply(edits: TextEdit[]): void {
    const { sources } = this.files;
    this.show(sources[edits[0]?.file ?? 0] ?? this.active);
    for (const [index, file] of sources.entries()) {
      const changes = edits
        .filter((edit) => edit.file === index)
        .map(({ line, column, endColumn, text }) => {
          const { from } = file.state.doc.line(line);
          return { from: from + column - 1, to: from + endColumn - 1, insert: text };
        });
      if (!changes[0]) continue;
      const effects = EditorView.scrollIntoView(changes[0].from, { y: "center" });
      this.change(file, { changes, effects, annotations: isolateHistory.of("full") });
    }
  }

  destroy(): void {
    this.isDestroyed = true;
    this.view.destroy();
  }

  undo(): void {
    undo(this.view);
  }

  /** `marks` is a list of `Mark` in JSON. */
  mark(marks: string): void {
    const hadMarks = this.marks.length > 0;
    this.marks = JSON.parse(marks) as Mark[];
    // Most keystrokes bring none, and each dispatch makes the editor measure itself again.
    if (hadMarks || this.marks.length > 0) this.showMarks();
  }

  private showMarks(): void {
    const { doc } = this.view.state;
    const open = this.files.sources.indexOf(this.active);
    const shown = this.marks.filter(({ file, line }) => file === open && line >= 1 && line <= doc.lines);
    const diagnostics = shown.map((mark) => diagnosticOf(mark, doc, this.setting.readOnly ? undefined : this.onFix));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  sendFixesTo(onFix: OnFix): void {
    this.onFix = onFix;
  }

  allowExplaining(isAllowed: boolean): void {
    if (isAllowed === this.mayExplain) return;
    this.mayExplain = isAllowed;
    void this.hints.refresh();
  }

  /** The engine has replied about the text as it is now. */
  answered(): void {
    if (this.setting.inspector.subject) void this.hints.refresh();
    else this.hints.clear();
    if (!this.hasAskedForExtras) void this.addExtras();
  }

  private async addExtras(): Promise<void> {
    this.hasAskedForExtras = true;
    const createExtras = await loadExtras();
    if (!createExtras || this.isDestroyed) return;
    this.extras = createExtras(this.view, this.explainer, this.controls);
    const effects = extrasSlot.reconfigure(this.extras);
    for (const file of this.files.all) {
      if (file === this.active) this.view.dispatch({ effects });
      else file.state = file.state.update({ effects }).state;
    }
  }

  private async notes(lines: number[], asker: object): Promise<Note[] | undefined> {
    const { active, document, firstLine } = this;
    const notes = await this.setting.inspector.notes(
      document,
      lines.map((line) => firstLine + line),
      asker,
    );
    if (this.isDestroyed || active !== this.active || document !== this.document) return undefined;
    return notes?.map((note) => ({ ...note, line: note.line - firstLine }));
  }

  /** What the views add to the number of a line in the open file. */
  private get firstLine(): number {
    return this.files.sources.indexOf(this.active) * LINES_PER_FILE;
  }

  /** Takes lines as the views give them. Those of other files are passed over. */
  highlight(lines: Uint32Array): void {
    const first = this.firstLine;
    this.view.dispatch({ effects: highlight.of([...lines].map((line) => line - first)) });
  }

  goTo(line: number): void {
    this.show(this.files.sources[Math.floor(line / LINES_PER_FILE)] ?? this.active);
    const { doc } = this.view.state;
    const { to } = doc.line(Math.min(Math.max(line % LINES_PER_FILE, 1), doc.lines));
    // On a narrow screen the editor may be far above, and the next key would edit text that nobody sees.
    this.view.dom.scrollIntoView({ block: "nearest" });
    this.view.dispatch({ selection: { anchor: to }, effects: EditorView.scrollIntoView(to, { y: "center" }) });
    this.view.focus();
  }

  private show(file: OpenFile): void {
    if (file === this.active) return;
    this.active = file;
    this.view.setState(file.state);
    this.showMarks();
    // Other files may have changed since these were drawn.
    this.hints.clear();
    void this.hints.refresh();
    this.view.dispatch({ effects: EditorView.scrollIntoView(file.state.selection.main.head, { y: "center" }) });
  }

  /** Replaces all from `from` on, as one step of the file's undo history. */
  private write(file: OpenFile, from: number, insert: string): void {
    this.change(file, {
      changes: { from, to: file.state.doc.length, insert },
      selection: { anchor: from },
      effects: EditorView.scrollIntoView(from, { y: "start" }),
      annotations: isolateHistory.of("full"),
    });
  }

  private change(file: OpenFile, transaction: TransactionSpec): void {
    if (file === this.active) {
      this.view.dispatch(transaction);
      return;
    }
    file.state = file.state.update(transaction).state;
    this.changed(false);
  }
}
