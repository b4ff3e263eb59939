// What the Yew app needs from JavaScript. web/src/host.rs is the other side.

import { EngineInspector } from "./editing/inspector";
import { Editor, type Setting, type TextEdit } from "./editor";
import { type Engine, isTooLarge } from "./engine";
import type { Draft } from "./keeping/storage";
import { type SaveTargets, Store } from "./keeping/store";
import type { ViewHistory } from "./keeping/view-history";
import { fillWhenPrinted } from "./paper";
import { download } from "./save";
import type { Task } from "./service";
import type { Teaching } from "./teaching";

type Change = { edits: TextEdit[] } | { append: string } | { appendToCluster: string } | { refused: string };

type OnReply = (answer?: Uint8Array, failure?: string, isTooLarge?: boolean) => void;

/** What only the page's own address can do. An element has none. */
export interface Place {
  addresses(link: string): Promise<{ link: string; frame?: string; script?: string }>;
  leaveLink(): void;
}

export interface Surroundings extends SaveTargets {
  place?: Place;
  viewHistory?: ViewHistory;
  teaching?: Teaching;
  onReport?(report: unknown): void;
}

export class Host {
  readonly store: Store;
  private editor: Editor | undefined;
  private readonly closing = new AbortController();
  /** The text that the answers on screen are for. */
  private answered: object | undefined;
  private asked: object | undefined;
  /** What the app will most likely ask about the next text. */
  private latestView: { options: string; task: Task } | undefined;
  private reported: { text: object; options: string } | undefined;
  /** Tells the engine which waiting report a newer one replaces. */
  private readonly reporter = {};
  private readonly inspector: EngineInspector;

  constructor(
    private readonly engine: Engine,
    private readonly surroundings: Surroundings,
  ) {
    this.store = new Store(surroundings);
    this.inspector = new EngineInspector(engine);
  }

  /** `texts` are `Texts` in JSON. */
  createEditor(parent: HTMLElement, texts: string, readOnly: boolean, onChange: (replaced: boolean) => void): Editor {
    const setting: Setting = {
      readOnly,
      mayStore: !!this.surroundings.drafts,
      inspector: this.inspector,
      onKeystroke: (text) => this.latestView && this.engine.startAhead({ ...this.latestView, text }),
    };
    this.editor = new Editor(parent, JSON.parse(texts), setting, (replaced) => {
      if (!this.editor) return;
      this.store.textChanged();
      onChange(replaced);
    });
    return this.editor;
  }

  /** `problems` gives what is printed above the text, in JSON. */
  printInto(sheet: HTMLElement, problems: () => string): void {
    fillWhenPrinted(sheet, () => this.editor?.texts() ?? { text: "" }, problems, this.closing.signal);
  }

  /** Gives what was open. The app's callbacks die with it, so none is called after this. */
  close(): Draft | undefined {
    const last = this.store.close();
    this.closing.abort();
    this.editor?.destroy();
    this.editor = undefined;
    return last;
  }

  /** The text goes from the editor to the engine without passing through the app. */
  ask(options: string, question: string, done: OnReply): void {
    if (!this.editor) return;
    const text = this.editor.document;
    const task = { name: "view", question } as const;
    this.asked = task;
    this.latestView = { options, task };
    this.inspector.subject = { text, options, isAnswered: false };
    this.engine.ask(
      {
        text,
        options,
        task,
        done: (reply) => {
          if (!this.editor) return;
          if (this.asked === task) this.asked = undefined;
          this.answered = text;
          if ("answer" in reply) done(reply.answer as Uint8Array);
          else done(undefined, reply.failure, isTooLarge(text));
          if (this.asked) return;
          this.inspector.subject = "answer" in reply ? { text, options, isAnswered: true } : undefined;
          this.editor?.answered();
        },
      },
      this,
    );
    const { onReport } = this.surroundings;
    if (!onReport || (text === this.reported?.text && options === this.reported.options)) return;
    this.reported = { text, options };
    this.engine.ask(
      {
        text,
        options,
        task: { name: "export", extension: "json", question },
        done: (reply) => this.editor && "answer" in reply && onReport(JSON.parse(reply.answer as string)),
      },
      this.reporter,
    );
  }

  /** Whether the latest question is still unanswered. */
  isWaiting(): boolean {
    return this.asked !== undefined;
  }

  /** Whether the text was changed. A fix is for the text that offered it, so any edit since then cancels it. */
  async fix(options: string, request: string): Promise<boolean> {
    return (await this.change(options, "fix", request)) === true;
  }

  /** Whether the text was changed, or what is wrong with the form. */
  addPool(options: string, form: string): Promise<boolean | string> {
    return this.change(options, "addPool", form);
  }

  private async change(options: string, name: "fix" | "addPool", request: string): Promise<boolean | string> {
    const text = this.answered;
    const change = JSON.parse(await this.perform(options, { name, request }).catch(() => "null")) as Change | null;
    if (!change || !this.editor || this.editor.document !== text) return false;
    if ("refused" in change) return change.refused;
    if ("append" in change) this.editor.append(change.append);
    else if ("appendToCluster" in change) this.editor.appendToCluster(change.appendToCluster);
    else this.editor.apply(change.edits);
    return true;
  }

  /** The values at some JSON pointers into the report of a text other than the editor's. */
  async figures(text: string, options: string, pointers: string): Promise<string> {
    const report: unknown = JSON.parse(
      await this.perform(options, { name: "export", extension: "json", question: "{}" }, text),
    );
    const step = (value: unknown, key: string): unknown => Object(value)[key.replaceAll("~1", "/")];
    const at = (pointer: string): string[] => [pointer, String(pointer.split("/").slice(1).reduce(step, report))];
    return JSON.stringify(Object.fromEntries((JSON.parse(pointers) as string[]).map(at)));
  }

  /** Of the editor's text, unless another is given. */
  share(options: string, includeEverything: boolean, text?: string): Promise<string> {
    return this.perform(options, { name: "share", includeEverything }, text);
  }

  async addresses(link: string): Promise<string> {
    return JSON.stringify(await this.surroundings.place?.addresses(link));
  }

  /** `onView` gets the view that Back or Forward has led to. Views are in JSON. */
  followHistory(onView: (view: string) => void): void {
    this.surroundings.viewHistory?.follow(onView, this.closing.signal);
  }

  /** With `before`, the view gets an entry of its own, from which Back leads to that one. */
  rememberView(view: string, before?: string): void {
    this.surroundings.viewHistory?.remember(view, before);
  }

  leaveLink(): void {
    this.store.flush();
    this.surroundings.place?.leaveLink();
  }

  async builtInLessons(): Promise<string | undefined> {
    return this.surroundings.teaching?.builtInLessons();
  }

  openLesson(fragment: string): void {
    this.surroundings.teaching?.openLesson(fragment);
  }

  setPresenting(isPresenting: boolean): void {
    this.surroundings.teaching?.setPresenting(isPresenting);
  }

  /** Whether the file went to the clipboard. Otherwise it was downloaded. */
  async export(extension: string, options: string, question: string, copy: boolean): Promise<boolean> {
    const file = this.perform(options, { name: "export", extension, question });
    if (copy) {
      try {
        // Handed over as a promise, because Safari allows the write only during the click.
        const blob = file.then((text) => new Blob([text], { type: "text/plain" }));
        await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
        return true;
      } catch {}
    }
    download(extension, await file);
    return false;
  }

  private perform(options: string, task: Task, text = this.editor?.document ?? ""): Promise<string> {
    return new Promise((resolve, reject) =>
      this.engine.ask({
        text,
        options,
        task,
        done: (reply) => ("answer" in reply ? resolve(reply.answer as string) : reject(reply.failure)),
      }),
    );
  }
}
