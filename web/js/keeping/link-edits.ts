// Edits to a link or a lesson, which stay with its entry in the tab's history.

import { type Draft, type Keeping, mayFit } from "./storage";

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
    history.replaceState(state, "");
    return true;
  } catch {
    return false;
  }
}

export class LinkEdits {
  private readonly fragment = location.hash;
  private state: State;

  /** Of the current entry. */
  constructor() {
    const stored: Partial<State> = history.state ?? {};
    const entry = stored.entry ?? Math.random().toString(36).slice(2);
    this.state = inMemory.get(entry) ?? { ...stored, entry };
    if (!replaceState(this.state)) replaceState({ ...stored, entry });
  }

  get link(): string | undefined {
    return this.state.link;
  }

  get isTextEdited(): boolean {
    return this.state.isTextEdited ?? false;
  }

  save(draft: Draft, isTextEdited: boolean): Keeping {
    this.state = { ...this.state, link: JSON.stringify(draft), isTextEdited: this.isTextEdited || isTextEdited };
    inMemory.set(this.state.entry, this.state);
    const isStored = location.hash === this.fragment && mayFit(draft) && replaceState(this.state);
    return isStored ? "stored" : "memory";
  }
}
