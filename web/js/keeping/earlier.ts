// The texts that were replaced, which all tabs share, and those that Clear removed, which stay with their tab.

import { type Draft, isBlank } from "./storage";
import { type Entry, StoredList } from "./stored-list";

interface Cleared extends Entry {
  /** The list of replaced texts that went with it. */
  replaced?: Entry[];
}

/** What the menu shows. web/src/examples_menu.rs is the other side. */
export interface Listing {
  texts: { id: number; title: string; about: string }[];
  canUndoClear: boolean;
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

export class EarlierTexts {
  /** The page's own texts, which need no keeping. */
  examples: string[] = [];
  private readonly replaced = new StoredList<Entry>("localStorage", "podcalc.replaced");
  private readonly cleared = new StoredList<Cleared>("sessionStorage", "podcalc.cleared");

  isWorthKeeping(draft: Draft): boolean {
    return !isBlank(draft) && !this.examples.includes(draft.text);
  }

  /**
   * Whether the text now outlasts a reload. It takes the place of an older text by the same `writer`, so that two tabs
   * that take turns do not fill the list.
   */
  add({ text, options }: Draft, writer?: string): boolean {
    if (!this.isWorthKeeping({ text })) return true;
    const entry = { text, options, writer, time: this.replaced.nextTime() };
    const isOutdated = (other: Entry): boolean => other.text === text || (!!writer && other.writer === writer);
    this.replaced.set([entry, ...this.replaced.all().filter((other) => !isOutdated(other))]);
    return this.replaced.isStored(entry);
  }

  find(id: number): Draft | undefined {
    return this.replaced.all().find(({ time }) => time === id);
  }

  /** Empties the list. Gives whether there is anything to undo. */
  clear({ text, options }: Draft): boolean {
    const replaced = this.replaced.all();
    if (replaced.length === 0 && !this.isWorthKeeping({ text })) return false;
    this.cleared.set([{ text, options, replaced, time: this.cleared.nextTime() }, ...this.cleared.all()]);
    this.replaced.set([]);
    return true;
  }

  /** Brings the list back, and gives the text that was cleared last. */
  undoClear(): Draft | undefined {
    const [last, ...older] = this.cleared.all();
    if (!last) return undefined;
    const since = this.replaced.all();
    const before = (last.replaced ?? []).filter(({ text }) => !since.some((entry) => entry.text === text));
    this.replaced.set([...since, ...before]);
    this.cleared.set(older);
    return { text: last.text, options: last.options };
  }

  canUndoClear(): boolean {
    return this.cleared.all().length > 0;
  }

  listing(): Listing {
    const texts = this.replaced.all().map((it) => ({ id: it.time, title: titleOf(it.text), about: about(it) }));
    return { texts, canUndoClear: this.canUndoClear() };
  }
}
