// Stores the text soon after each change, and when the page closes. Yew's queue may never run at that moment.

import { type Text, whole } from "./text";

const DRAFT_KEY = "podcalc.draft";
/** Storing megabytes holds the page up, so a long text waits for a longer pause, and for its answer. */
const delayMs = ({ length }: Text): number => Math.min(400 + length / 1000, 2500);
/** No browser stores this much, and trying would hold the page up. */
const MOST_CHARACTERS = 16 * 1024 * 1024;

/** Storage may be forbidden, as in a sandboxed frame, or full. */
function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const storedDraft = (): string | undefined => attempt(() => localStorage.getItem(DRAFT_KEY)) ?? undefined;

/** `form` is a draft or a link in JSON, without its text. */
const filled = (form: string, text: Text): string => JSON.stringify({ ...JSON.parse(form), text: whole(text) });

/** Whether it was stored. A blank text removes the draft. */
export function storeDraft(form: string, text: Text): boolean {
  if (text.length > MOST_CHARACTERS) return false;
  const isBlank = !/\S/.test(whole(text));
  const isStored = attempt(() => {
    if (isBlank) localStorage.removeItem(DRAFT_KEY);
    else localStorage.setItem(DRAFT_KEY, filled(form, text));
    return true;
  });
  return isStored ?? isBlank;
}

export class Keeper {
  form = "{}";
  private timer: number | undefined;

  /** Without `keepEdits`, the text is the draft. */
  constructor(
    private readonly text: () => Text,
    private readonly onResult: (isKept: boolean) => void,
    private readonly keepEdits?: (link: string) => void,
  ) {
    addEventListener("pagehide", this.flush);
  }

  changed(): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(this.flush, delayMs(this.text()));
  }

  /** Only after a change, so that leaving an idle tab cannot overwrite a newer draft. */
  readonly flush = (): void => {
    if (this.timer === undefined) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    const text = this.text();
    if (!this.keepEdits) this.onResult(storeDraft(this.form, text));
    else if (text.length <= MOST_CHARACTERS) this.keepEdits(filled(this.form, text));
  };

  close(): void {
    this.flush();
    removeEventListener("pagehide", this.flush);
  }
}
