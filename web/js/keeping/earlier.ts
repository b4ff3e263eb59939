// The texts that were replaced, which all tabs share, and those that Clear removed, which stay with their tab.

import { withoutCluster } from "../files";
import { type Draft, isBlank } from "./storage";
import { type Entry, StoredList } from "./stored-list";

interface ClearedEntry extends Entry {
  /** The list of replaced texts that went with it. */
  replaced?: Entry[];
}

/** A line of the Examples menu. web/src/store.rs is the other side. */
export interface EarlierText {
  id: number;
  title: string;
  about: string;
  isStored: boolean;
}

/** What one use of Clear removed. web/src/store.rs is the other side. */
export interface Cleared {
  hadText: boolean;
  earlierTexts: number;
  /** Whether its Undo outlasts a reload. */
  isStored: boolean;
}

/** The first name in a text, or else how it starts. */
function titleOf(text: string): string {
  const name = /\bname"?: *["']?([\w.-]+)/i.exec(text)?.[1];
  return name ?? /\S.{0,60}/.exec(text)?.[0] ?? "";
}

function about({ text, time }: Entry): string {
  const lines = text.trimEnd().split("\n").length;
  const when = new Date(time).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" });
  return `${lines} ${lines === 1 ? "line" : "lines"}, ${when}`;
}

const isBy = (entry: Entry, writer: string | undefined): boolean => !!writer && entry.writer === writer;

export class EarlierTexts {
  /** The page's own texts, which need no keeping. */
  builtInTexts: string[] = [];
  private readonly replaced = new StoredList<Entry>("localStorage", "podcalc.replaced");
  private readonly cleared = new StoredList<ClearedEntry>("sessionStorage", "podcalc.cleared");

  isWorthKeeping(draft: Draft): boolean {
    return !isBlank(draft) && !this.builtInTexts.includes(draft.text);
  }

  /**
   * Whether the text now outlasts a reload. It takes the place of an older text by the same `writer`, so that two tabs
   * that take turns do not fill the list.
   */
  add({ text, files, options }: Draft, writer?: string): boolean {
    if (!this.isWorthKeeping({ text })) return true;
    const entry = { text, files, options, writer, time: this.replaced.nextTime() };
    const others = this.replaced.all().filter((other) => other.text !== text && !isBy(other, writer));
    this.replaced.set([entry, ...others]);
    return this.replaced.isStored(entry);
  }

  remove(isUnwanted: (entry: Entry) => boolean): void {
    const all = this.replaced.all();
    if (all.some(isUnwanted)) this.replaced.set(all.filter((entry) => !isUnwanted(entry)));
  }

  find(id: number): Draft | undefined {
    return this.replaced.all().find(({ time }) => time === id);
  }

  stores(text: string, exceptBy?: string): boolean {
    return this.replaced.stored().some((entry) => entry.text === text && !isBy(entry, exceptBy));
  }

  /** Whether a text in the list is only in memory, so that a reload loses it. */
  hasUnstored(exceptBy?: string): boolean {
    return this.replaced.unstored.some((entry) => !isBy(entry, exceptBy));
  }

  list(exceptBy?: string): EarlierText[] {
    const entries = this.replaced.all().filter((entry) => !isBy(entry, exceptBy));
    return entries.map((entry) => ({
      id: entry.time,
      title: entry.files?.find((file) => !file.cluster)?.name || titleOf(withoutCluster(entry).text),
      about: about(entry),
      isStored: this.replaced.isStored(entry),
    }));
  }

  /** Keeps a cleared text for Undo, and leaves the list alone. Gives whether there is anything to undo. */
  clearText(draft: Draft): boolean {
    return this.keepForUndo(draft, []);
  }

  /** Empties the list too. Gives whether there is anything to undo. */
  clearTextAndList(draft: Draft): boolean {
    const canUndo = this.keepForUndo(draft, this.replaced.all());
    this.replaced.set([]);
    return canUndo;
  }

  lastCleared(): Cleared | undefined {
    const [last] = this.cleared.all();
    if (!last) return undefined;
    return {
      hadText: this.isWorthKeeping(last),
      earlierTexts: last.replaced?.length ?? 0,
      isStored: this.cleared.isStored(last),
    };
  }

  /** Brings the list back, and gives the text that was cleared last. */
  undoClear(): Draft | undefined {
    const [last, ...older] = this.cleared.all();
    if (!last) return undefined;
    const since = this.replaced.all();
    const before = (last.replaced ?? []).filter(({ text }) => !since.some((entry) => entry.text === text));
    this.replaced.set([...since, ...before]);
    this.cleared.set(older);
    return { text: last.text, files: last.files, options: last.options };
  }

  private keepForUndo({ text, files, options }: Draft, replaced: Entry[]): boolean {
    if (replaced.length === 0 && !this.isWorthKeeping({ text })) return false;
    this.cleared.set([{ text, files, options, replaced, time: this.cleared.nextTime() }, ...this.cleared.all()]);
    return true;
  }
}
