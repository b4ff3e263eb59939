// What the Yew app needs to keep the text. web/src/store.rs is the other side.

import type { Editor } from "../editor";
import { type Texts, withoutCluster } from "../files";
import type { Drafts } from "./drafts";
import type { Cleared, EarlierText } from "./earlier";
import { Keeper } from "./keeper";
import type { LinkEdits } from "./link-edits";
import type { Draft, Durability } from "./storage";

/** An element and a frame have neither, and store nothing. */
export interface SaveTargets {
  drafts?: Drafts;
  /** Present while a link or a lesson is open. Then edits go there, and leave the draft alone. */
  linkEdits?: LinkEdits;
  /** What a team has published at the address that the page or the element names. */
  publishedCluster?: string;
}

/** Takes how long the open text lasts, and how long the list of replaced texts does. */
type OnSaved = (openText: Durability, earlierTexts: Durability) => void;

export class Store {
  private editor: Editor | undefined;
  /** All that is kept beside the text, as a link in JSON. */
  private settings = "{}";
  private openingText: object | undefined;
  private openingTexts: Texts | undefined;
  private onSaved: OnSaved | undefined;
  private readonly keeper = new Keeper(() => this.save());

  constructor(private readonly targets: SaveTargets) {}

  /** In JSON. */
  draft(): string | undefined {
    return JSON.stringify(this.targets.drafts?.current());
  }

  draftDurability(): Durability {
    return this.targets.drafts?.durability ?? "stored";
  }

  start(editor: Editor, settings: string, builtInTexts: string[], isDraft: boolean, onSaved: OnSaved): void {
    this.editor = editor;
    this.settings = settings;
    this.usePublishedCluster(editor, isDraft);
    this.openingText = editor.document;
    this.openingTexts = editor.texts();
    this.onSaved = onSaved;
    const { drafts } = this.targets;
    if (!drafts) return;
    drafts.earlier.builtInTexts = builtInTexts;
    drafts.checkShared();
    if (isDraft) {
      // An address that names no lesson opens the draft.
      this.targets.linkEdits = undefined;
      drafts.adopt(this.snapshot());
    }
    this.flush();
    this.report();
  }

  /** A link keeps the cluster that it brings. The one that a draft had goes to the list of replaced texts. */
  private usePublishedCluster(editor: Editor, isDraft: boolean): void {
    const { publishedCluster, drafts } = this.targets;
    const own = editor.clusterText();
    if (publishedCluster === undefined || (own && !isDraft)) return;
    const old = this.snapshot();
    editor.setCluster(publishedCluster);
    if (own && own !== editor.clusterText()) drafts?.earlier.add(old);
  }

  /** What the editor started with, in JSON. */
  opening(): string | undefined {
    return JSON.stringify(this.openingTexts);
  }

  /** The file goes to the list of replaced texts. */
  closeFile(index: number): void {
    const closed = this.editor?.closeTab(index);
    if (closed) this.targets.drafts?.earlier.add(closed);
  }

  /** Puts the file of that name in the list of replaced texts. Gives whether there is one. */
  keepFile(name: string): boolean {
    const file = this.editor?.fileNamed(name);
    if (file) this.targets.drafts?.earlier.add(file);
    return file !== undefined;
  }

  textChanged(): void {
    this.keeper.saveSoon(this.editor?.document.length ?? 0);
  }

  setSettings(settings: string, isUrgent: boolean): void {
    this.settings = settings;
    if (isUrgent) this.textChanged();
    else this.keeper.saveLater();
  }

  /** The old text goes to the list of replaced texts. Gives how long it lasts there, if it went there. */
  replaceText(text: string, settings: string, files = "null"): Durability | undefined {
    const cluster = this.editor?.clusterText();
    const all = this.swap({ text, files: JSON.parse(files) ?? undefined }, settings);
    const old = cluster === this.editor?.clusterText() ? withoutCluster(all) : all;
    const earlier = this.targets.drafts?.earlier;
    if (!earlier?.isWorthKeeping(old)) return undefined;
    const isStored = earlier.add(old);
    this.report();
    return isStored ? "stored" : "memory";
  }

  /** Gives what went, if anything did. The list belongs with the draft, so it stays while a link or a lesson is open. */
  clear(settings: string): Cleared | undefined {
    const old = this.snapshot();
    this.editor?.setCluster("");
    this.swap({ text: "" }, settings);
    const { drafts, linkEdits } = this.targets;
    if (!drafts) return undefined;
    linkEdits?.unlist(old.text);
    const canUndo = linkEdits ? drafts.earlier.clearText(old) : drafts.earlier.clearTextAndList(old);
    this.report();
    return canUndo ? this.lastCleared() : undefined;
  }

  lastCleared(): Cleared | undefined {
    return this.targets.drafts?.earlier.lastCleared();
  }

  /** Gives the cleared draft in JSON. */
  undoClear(): string | undefined {
    return JSON.stringify(this.targets.drafts?.earlier.undoClear());
  }

  /** Edits to the open link are in the list too, but are not offered while they are on screen. */
  earlierTexts(): EarlierText[] {
    return this.targets.drafts?.earlier.list(this.targets.linkEdits?.writer) ?? [];
  }

  /** Gives a draft in JSON. */
  earlierText(id: number): string | undefined {
    return JSON.stringify(this.targets.drafts?.earlier.find(id));
  }

  keepAsDraft(): void {
    this.flush();
    const { drafts, linkEdits } = this.targets;
    const [old, kept] = [drafts?.current(), this.snapshot()];
    // First, because storage may not have room for the text twice.
    linkEdits?.unlist(kept.text);
    drafts?.save(kept);
    if (old && old.text !== kept.text) drafts?.earlier.add(old);
  }

  /** Edits to a link are saved even if unchanged, because another tab may have emptied or filled the list since. */
  flush(): void {
    if (this.targets.linkEdits?.isTextEdited) this.keeper.saveNow();
    else this.keeper.flush();
  }

  /** Gives what was open, unless it never started. */
  close(): Draft | undefined {
    if (!this.editor) return undefined;
    this.onSaved = undefined;
    this.flush();
    const last = this.snapshot();
    this.editor = undefined;
    return last;
  }

  private snapshot(): Draft {
    return { ...JSON.parse(this.settings), text: "", ...this.editor?.texts() };
  }

  /** Gives the old draft. The new one is saved first, which makes room for the old one elsewhere. */
  private swap(texts: Texts, settings: string): Draft {
    const old = this.snapshot();
    this.settings = settings;
    this.editor?.replaceAll(texts);
    this.keeper.saveNow();
    return old;
  }

  private save(): void {
    const { drafts, linkEdits } = this.targets;
    if (!drafts || !this.editor) return;
    if (linkEdits) linkEdits.save(this.snapshot(), this.editor.document !== this.openingText);
    else drafts.save(this.snapshot());
    this.report();
  }

  private report(): void {
    const { drafts, linkEdits } = this.targets;
    if (!drafts) return;
    const earlierTexts = drafts.earlier.hasUnstored(linkEdits?.writer) ? "memory" : "stored";
    this.onSaved?.((linkEdits ?? drafts).durability, earlierTexts);
  }
}
