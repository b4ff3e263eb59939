// Judges from the engine's latest times whether it can answer the next keystroke without holding up typing.

import type { Question } from "./conversation";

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
  private latestView: Question | undefined;
  private keystrokesMs: number[] = [];
  /** Since the text was last replaced. */
  private slowestMs = 0;

  isQuickKeystroke(question: Question): boolean {
    if (!this.isKeystroke(question) || question.text.length > LONGEST_TEXT) return false;
    return this.slowestMs < STALL_MS && this.keystrokesMs.some((milliseconds) => milliseconds < QUICK_MS);
  }

  record(question: Question, milliseconds: number): void {
    if (question.task.name !== "view") return;
    this.slowestMs = Math.max(milliseconds, this.hasSimilarText(question) ? this.slowestMs : 0);
    const sinceOtherQuestion = this.isKeystroke(question) ? [...this.keystrokesMs, milliseconds] : [];
    this.keystrokesMs = sinceOtherQuestion.slice(-REMEMBERED_KEYSTROKES);
    this.latestView = question;
  }

  /** It asks for the latest view again, of a text that has hardly changed. */
  private isKeystroke(question: Question): boolean {
    const { task, options, text } = question;
    const latest = this.latestView;
    if (task.name !== "view" || latest?.task.name !== "view") return false;
    const isSameView = task.question === latest.task.question && options === latest.options;
    return isSameView && text !== latest.text && this.hasSimilarText(question);
  }

  private hasSimilarText({ text }: Question): boolean {
    return !!this.latestView && Math.abs(text.length - this.latestView.text.length) <= MOST_TYPED_CHARACTERS;
  }
}
