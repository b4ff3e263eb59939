// A short list of texts in storage, newest first. What storage refuses stays in memory.

import { type Area, type Draft, isDraft, mayFit, read, remove, write } from "./storage";

const MOST_ENTRIES = 10;

export interface Entry extends Draft {
  /** In milliseconds since 1970. No two entries of a list share it. */
  time: number;
}

const isEntry = (value: unknown): boolean => isDraft(value) && Number.isFinite(Object(value).time);

export class StoredList<T extends Entry> {
  /** What storage refused. */
  unstored: T[] = [];

  constructor(
    private readonly area: Area,
    private readonly key: string,
  ) {}

  /** Read anew each time, because other tabs write it too. */
  stored(): T[] {
    const texts: unknown = Object(read(this.area, this.key)).texts;
    return Array.isArray(texts) ? (texts.filter(isEntry) as T[]) : [];
  }

  all(): T[] {
    return [...this.unstored, ...this.stored()].sort((a, b) => b.time - a.time);
  }

  /** A time that puts an entry first. */
  nextTime(): number {
    return Math.max(Date.now(), (this.all()[0]?.time ?? 0) + 1);
  }

  isStored(entry: T): boolean {
    return !this.unstored.includes(entry);
  }

  set(entries: T[]): void {
    const texts = entries.slice(0, MOST_ENTRIES);
    this.unstored = [];
    if (texts.length > 0 && texts.every(mayFit) && write(this.area, this.key, { texts })) return;
    // One by one, so that a text that is too large does not cost the others their place.
    remove(this.area, this.key);
    const stored: T[] = [];
    for (const entry of texts) {
      const fits = mayFit(entry) && write(this.area, this.key, { texts: [...stored, entry] });
      (fits ? stored : this.unstored).push(entry);
    }
  }
}
