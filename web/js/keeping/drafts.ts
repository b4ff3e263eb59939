// This tab's own draft, and the latest draft of any tab, on which a new tab opens.

import { withoutCluster } from "../files";
import { EarlierTexts } from "./earlier";
import {
  type Area,
  type Draft,
  type Durability,
  hasRoomFor,
  isBlank,
  isDraft,
  mayFit,
  randomName,
  read,
  remove,
  write,
} from "./storage";

const LATEST_KEY = "podcalc.draft";
const TAB_KEY = "podcalc.tab";

function readDraft(area: Area, key: string): Draft | undefined {
  const stored = read(area, key);
  return isDraft(stored) ? stored : undefined;
}

const hasSameInput = (a: Draft, b: Draft): boolean =>
  a.text === b.text && JSON.stringify([a.options, a.files]) === JSON.stringify([b.options, b.files]);

/** It lasts as long as the page, so the draft outlasts a lesson or a link even where nothing can be stored. */
export class Drafts {
  readonly earlier = new EarlierTexts();
  /** New with each load, because a duplicated tab starts with a copy of all that this one stored. */
  private readonly writer = randomName();
  private own = readDraft("sessionStorage", TAB_KEY);
  private isShared = true;
  private isInTab = true;
  private lacksOnlyCluster = false;

  current(): Draft | undefined {
    return this.own ?? readDraft("localStorage", LATEST_KEY);
  }

  get durability(): Durability {
    if (this.isShared) return "stored";
    if (this.lacksOnlyCluster) return "all-but-cluster";
    return this.isInTab ? "tab" : "memory";
  }

  /** Whether leaving the page may lose a text. A page cannot tell a reload from the closing of its tab. */
  isAnyTextAtRisk(): boolean {
    const isDraftAtRisk = !this.isShared && !!this.own && this.earlier.isWorthKeeping(this.own);
    return isDraftAtRisk || this.earlier.hasUnstored();
  }

  /** A draft that `localStorage` refused before a reload is still only in this tab after it. */
  checkShared(): void {
    const { own } = this;
    if (!own || !this.isShared || !this.earlier.isWorthKeeping(own)) return;
    if (readDraft("localStorage", LATEST_KEY)?.text === own.text || this.earlier.stores(own.text)) return;
    this.isShared = hasRoomFor("localStorage", own);
  }

  /** Makes what the tab opened on its own, whatever other tabs do from now on. */
  adopt(draft: Draft): void {
    if (this.own && !isBlank(this.own)) return;
    this.storeInTab({ ...draft, writer: this.writer });
  }

  /** Only a change of text or options reaches other tabs, so that an idle tab cannot overwrite a newer draft. */
  save(draft: Draft): Durability {
    const unchanged = this.own && hasSameInput(this.own, draft) ? this.own : undefined;
    if (unchanged) {
      this.storeInTab({ ...draft, writer: unchanged.writer });
    } else {
      this.isShared = this.share(draft);
      this.storeInTab({ ...draft, writer: this.writer });
    }
    this.lacksOnlyCluster = !this.isShared && !this.isInTab && this.storeWithoutCluster(draft, !unchanged);
    return this.durability;
  }

  /** A dump of a cluster is often too large to store, and it can be had again. The files beside it cannot. */
  private storeWithoutCluster(draft: Draft, isChanged: boolean): boolean {
    const rest = withoutCluster(draft);
    if (rest === draft || isBlank(rest)) return false;
    const isRestShared = isChanged ? this.share(rest) : this.lacksOnlyCluster;
    if (!isRestShared) return false;
    if (!write("sessionStorage", TAB_KEY, { ...rest, writer: this.writer })) remove("sessionStorage", TAB_KEY);
    return true;
  }

  private storeInTab(draft: Draft): void {
    this.own = draft;
    // A pinned baseline can be what makes it too large, and the text matters more.
    const forms = mayFit(draft) ? [draft, { ...draft, open: undefined }] : [];
    this.isInTab = forms.some((form) => write("sessionStorage", TAB_KEY, form));
    // Or a reload would prefer the tab's older text.
    if (!this.isInTab && this.isShared) remove("sessionStorage", TAB_KEY);
  }

  /** Whether a new tab will find it. Another tab's draft moves to the list of replaced texts. */
  private share(draft: Draft): boolean {
    const latest = readDraft("localStorage", LATEST_KEY);
    const wasShownHere = latest?.text === this.own?.text;
    const isOwn = latest?.writer === this.writer || (wasShownHere && latest?.writer === this.own?.writer);
    if (isBlank(draft)) {
      if (isOwn || wasShownHere) remove("localStorage", LATEST_KEY);
      return true;
    }
    const shared = { text: draft.text, files: draft.files, options: draft.options, writer: this.writer };
    if (!mayFit(draft) || !write("localStorage", LATEST_KEY, shared)) return false;
    if (!latest || isOwn || latest.text === draft.text) return true;
    if (this.earlier.add(latest, latest.writer) || wasShownHere) return true;
    // There is no room for both, and the other tab may have closed.
    write("localStorage", LATEST_KEY, latest);
    this.earlier.remove(({ text }) => text === latest.text);
    return false;
  }
}
