// Edits to a link or a lesson. A link's stay with its entry in the tab's history, for a reload or Back. Both go to the
// list of replaced texts, because that entry ends with its tab, or with Back and then another link.

import type { Drafts } from "./drafts";
import { type Draft, type Durability, mayFit, randomName } from "./storage";

interface State {
  entry: string;
  /** The text and its settings in JSON, once either has changed. */
  link?: string;
  isTextEdited?: boolean;
}

/** Only the current entry can be written, and the last edits to one may come in after a move to another. */
const inMemory = new Map<string, State>();

function replaceState(state: State): boolean {
  try {
    history.replaceState({ ...state, view: history.state?.view }, "");
    return true;
  } catch {
    return false;
  }
}

export class LinkEdits {
  /** Marks these edits in the list. It is new each time, because a duplicated tab starts with the same entry. */
  readonly writer: string;
  durability: Durability = "stored";
  private readonly fragment = location.hash;
  private state: State;

  /** Of the current entry. A lesson's edits are not restored, because its question is about its own manifest. */
  constructor(
    private readonly drafts: Drafts,
    private readonly isRestored: boolean,
  ) {
    const stored: Partial<State> = history.state ?? {};
    const entry = stored.entry ?? randomName();
    this.writer = `${entry}-${randomName()}`;
    this.state = inMemory.get(entry) ?? { ...stored, entry };
    if (!replaceState(this.state)) replaceState({ ...stored, entry });
  }

  get link(): string | undefined {
    return this.isRestored ? this.state.link : undefined;
  }

  get isTextEdited(): boolean {
    return this.state.isTextEdited ?? false;
  }

  save(draft: Draft, isTextEdited: boolean): void {
    this.state = { ...this.state, link: JSON.stringify(draft), isTextEdited: this.isTextEdited || isTextEdited };
    inMemory.set(this.state.entry, this.state);
    const isInHistory = this.isRestored && location.hash === this.fragment && mayFit(draft) && replaceState(this.state);
    if (this.updateList(draft)) this.durability = "stored";
    else this.durability = isInHistory ? "tab" : "memory";
  }

  /** Takes a text off the list if edits to this entry put it there, before a reload or since. */
  unlist(text: string): void {
    this.drafts.earlier.remove((entry) => entry.text === text && !!entry.writer?.startsWith(`${this.state.entry}-`));
  }

  /** Whether the text now outlasts the tab. */
  private updateList(draft: Draft): boolean {
    if (this.needsListing(draft)) return this.drafts.earlier.add(draft, this.writer);
    this.drafts.earlier.remove(({ writer }) => writer === this.writer);
    return true;
  }

  private needsListing(draft: Draft): boolean {
    const { earlier } = this.drafts;
    if (!this.isTextEdited || !earlier.isWorthKeeping(draft)) return false;
    return draft.text !== this.drafts.current()?.text && !earlier.stores(draft.text, this.writer);
  }
}
