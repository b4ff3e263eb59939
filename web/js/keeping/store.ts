// What the Yew app needs to keep the text. web/src/store.rs is the other side.

import type { Editor } from "../editor";
import type { Drafts } from "./drafts";
import { Keeper } from "./keeper";
import type { LinkEdits } from "./link-edits";
import type { Draft, Keeping } from "./storage";

/** An element and a frame have neither, and store nothing. */
export interface Homes {
  drafts?: Drafts;
  /** Present while a link or a lesson is open. Then edits go there, and leave the draft alone. */
  linkEdits?: LinkEdits;
}

export class Store {
  private editor: Editor | undefined;
  /** All that is kept beside the text, as a link in JSON. */
  private settings = "{}";
  private openingText: object | undefined;
  private onSaved: ((keeping: Keeping) => void) | undefined;
  private readonly keeper = new Keeper(() => this.save());

  constructor(private readonly homes: Homes) {}

  /** In JSON. */
  draft(): string | undefined {
    return JSON.stringify(this.homes.drafts?.current());
  }

  draftKeeping(): Keeping {
    return this.homes.drafts?.keeping ?? "stored";
  }

  start(editor: Editor, settings: string, examples: string[], isDraft: boolean, onSaved: (it: Keeping) => void): void {
    [this.editor, this.settings, this.openingText, this.onSaved] = [editor, settings, editor.document, onSaved];
    const { drafts } = this.homes;
    if (!drafts) return;
    drafts.earlier.examples = examples;
    if (!isDraft) return;
    // An address that names no lesson opens the draft.
    this.homes.linkEdits = undefined;
    drafts.adopt(this.snapshot());
  }

  textChanged(): void {
    this.keeper.saveSoon(this.editor?.document.length ?? 0);
  }

  setSettings(settings: string, isUrgent: boolean): void {
    this.settings = settings;
    if (isUrgent) this.textChanged();
    else this.keeper.saveLater();
  }

  /** The old text goes to the list of replaced texts. */
  replaceText(text: string, settings: string): void {
    const old = this.swap(text, settings);
    this.homes.drafts?.earlier.add(old);
  }

  /** Whether there is anything to undo. */
  clear(settings: string): boolean {
    const old = this.swap("", settings);
    return this.homes.drafts?.earlier.clear(old) ?? false;
  }

  canUndoClear(): boolean {
    return this.homes.drafts?.earlier.canUndoClear() ?? false;
  }

  /** Gives the cleared draft in JSON. */
  undoClear(): string | undefined {
    return JSON.stringify(this.homes.drafts?.earlier.undoClear());
  }

  /** Gives a `Listing` in JSON. */
  earlierTexts(): string | undefined {
    return JSON.stringify(this.homes.drafts?.earlier.listing());
  }

  /** Gives a draft in JSON. */
  earlierText(id: number): string | undefined {
    return JSON.stringify(this.homes.drafts?.earlier.find(id));
  }

  keepAsDraft(): void {
    const { drafts } = this.homes;
    const [old, kept] = [drafts?.current(), this.snapshot()];
    drafts?.save(kept);
    if (old && old.text !== kept.text) drafts?.earlier.add(old);
  }

  flush(): void {
    this.keeper.flush();
  }

  /** Gives what was open, unless it never started. */
  close(): Draft | undefined {
    if (!this.editor) return undefined;
    this.onSaved = undefined;
    this.flush();
    const [last, { drafts, linkEdits }] = [this.snapshot(), this.homes];
    // Back and then another link would drop this entry from the history, with its edits.
    if (linkEdits?.isTextEdited && last.text !== drafts?.current()?.text) drafts?.earlier.add(last);
    this.editor = undefined;
    return last;
  }

  private snapshot(): Draft {
    return { ...JSON.parse(this.settings), text: this.editor?.text() ?? "" };
  }

  /** Gives the old draft. The new one is saved first, which makes room for the old one elsewhere. */
  private swap(text: string, settings: string): Draft {
    const old = this.snapshot();
    this.settings = settings;
    this.editor?.replace(text);
    this.keeper.saveNow();
    return old;
  }

  private save(): void {
    const { drafts, linkEdits } = this.homes;
    if (!drafts || !this.editor) return;
    const isTextEdited = this.editor.document !== this.openingText;
    const keeping = linkEdits ? linkEdits.save(this.snapshot(), isTextEdited) : drafts.save(this.snapshot());
    this.onSaved?.(keeping);
  }
}
