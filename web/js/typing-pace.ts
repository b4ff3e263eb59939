// Judges from the engine's latest times whether it can answer the next keystroke without holding up typing.

import type { Query } from "./conversation";

/** Half a frame. With more, the typed letter would be later than the answer is sooner. */
const QUICK_MS = 8;
/** One slow answer may be the garbage collector's doing, so the quickest of this many counts. */
const REMEMBERED_KEYSTROKES = 3;
/** A text that once took this long is only quick while a typo hides its costly part. */
export const STALL_MS = 250;
/** Enter also adds the indentation, and a completion a whole word. */
const MOST_TYPED_CHARACTERS = 40;
/** A longer text takes too long to read for the first time. */
const LONGEST_TEXT = 250_000;

export class TypingPace {
  private latestView: Query | undefined;
  private keystrokesMs: number[] = [];
  /** Since the text was last replaced. */
  private slowestMs = 0;

  isQuickKeystroke(query: Query): boolean {
    if (!this.isKeystroke(query) || query.text.length > LONGEST_TEXT) return false;
    return this.slowestMs < STALL_MS && this.keystrokesMs.some((milliseconds) => milliseconds < QUICK_MS);
  }

  record(query: Query, milliseconds: number): void {
    if (query.task.name !== "view") return;
    this.slowestMs = Math.max(milliseconds, this.hasSimilarText(query) ? this.slowestMs : 0);
    const sinceOtherQuery = this.isKeystroke(query) ? [...this.keystrokesMs, milliseconds] : [];
    this.keystrokesMs = sinceOtherQuery.slice(-REMEMBERED_KEYSTROKES);
    this.latestView = query;
  }

  /** It asks for the latest view again, of a text that has hardly changed. */
  private isKeystroke(query: Query): boolean {
    const { task, options, text } = query;
    const latest = this.latestView;
    if (task.name !== "view" || latest?.task.name !== "view") return false;
    const isSameView = task.question === latest.task.question && options === latest.options;
    return isSameView && text !== latest.text && this.hasSimilarText(query);
  }

  private hasSimilarText({ text }: Query): boolean {
    return !!this.latestView && Math.abs(text.length - this.latestView.text.length) <= MOST_TYPED_CHARACTERS;
  }
}
