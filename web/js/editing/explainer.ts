// What the editor's features get from the engine. podcalc-view's `editing` module is the other side.

import type { Markup } from "./dom";

export interface Note {
  line: number;
  column: number;
  hint: string;
  details: Markup[];
}

export interface OutlineEntry {
  kind: string;
  name: string;
  line: number;
}

/** The editor as its features see it. */
export interface Explainer {
  /** False while a lesson awaits its guess. */
  isAllowed(): boolean;
  /** Lines count from 1 in the open file, both ways. `undefined` if the text has changed meanwhile. */
  notes(lines: number[], asker: object): Promise<Note[] | undefined>;
  outline(): Promise<OutlineEntry[]>;
  goTo(line: number): void;
}
