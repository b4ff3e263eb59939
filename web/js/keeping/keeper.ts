// Decides when the text is saved: soon after each change, and at once when it is about to go.

/** Storing megabytes holds the page up, so a long text waits for a longer pause, and for its answer. */
const delayMs = (length: number): number => Math.min(400 + length / 1000, 2500);

export class Keeper {
  private timer: number | undefined;
  private isDue = false;

  constructor(private readonly save: () => void) {}

  /** For a change that can wait until the page is left. */
  saveLater(): void {
    this.isDue = true;
  }

  saveSoon(textLength: number): void {
    this.isDue = true;
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.flush(), delayMs(textLength));
  }

  saveNow(): void {
    clearTimeout(this.timer);
    this.isDue = false;
    this.save();
  }

  flush(): void {
    if (this.isDue) this.saveNow();
  }
}
