// Keeps a reader's place when a button among the answers changes or removes what surrounds it.

/** These outlast an edit. */
const REGIONS = ".notices, [role=tabpanel], .output";
const ROWS = ".workloads tbody tr[data-lines]";
const LISTED_ITEMS = `${ROWS}, .suggestions li[data-lines]`;

/** Looks at the answers after each change, and gives true once it is done. */
type Follower = (answers: Element) => boolean;

const isFocusLost = (): boolean => document.activeElement === document.body;

/** On a part that is no control, a second Enter does nothing, and Tab goes on from there. */
function rest(part: HTMLElement | null | undefined): void {
  if (!part) return;
  part.tabIndex = -1;
  part.addEventListener("blur", () => part.removeAttribute("tabindex"), { once: true });
  part.focus({ preventScroll: true });
}

function toFirstNewItem(button: Element, answers: Element): Follower {
  const items = (): HTMLElement[] => [...answers.querySelectorAll<HTMLElement>(LISTED_ITEMS)];
  const count = items().length;
  const above = items().filter((item) => item.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING);
  return () => {
    if (items().length <= count) return false;
    if (isFocusLost() || button.matches(":focus")) rest(items()[above.length]);
    return true;
  };
}

/** Back leads to the row again, whether it is the page's button or the browser's. */
function toWorkloadAndBack(row: HTMLElement, isByKeyboard: boolean): Follower {
  const { lines } = row.dataset;
  let hasOpened = false;
  return (answers) => {
    const back = answers.querySelector<HTMLElement>(".back");
    if (back && !hasOpened && isFocusLost()) back.focus({ preventScroll: !isByKeyboard });
    hasOpened ||= !!back;
    if (back || !hasOpened) return false;
    const sameRow = [...answers.querySelectorAll<HTMLElement>(ROWS)].find((each) => each.dataset.lines === lines);
    if (isFocusLost()) sameRow?.querySelector("button")?.focus();
    return !!sameRow;
  };
}

function toRegionIfLost(button: Element): Follower {
  const region = button.closest<HTMLElement>(REGIONS);
  return (answers) => {
    if (button.isConnected) return !button.matches(":focus");
    if (isFocusLost()) rest(region?.isConnected ? region : (answers as HTMLElement));
    return true;
  };
}

export function keepFocus(frame: HTMLElement): void {
  /** In this order, so that the way back to a row comes before the region. */
  const followers: { row?: Follower; button?: Follower } = {};
  const observer = new MutationObserver(() => {
    const answers = frame.querySelector(".output");
    if (!answers || followers.row?.(answers)) followers.row = undefined;
    if (!answers || followers.button?.(answers)) followers.button = undefined;
    if (!followers.row && !followers.button) observer.disconnect();
  });
  const onClick = ({ detail, target }: MouseEvent): void => {
    const answers = target instanceof Element && target.closest(".output");
    if (!answers) return;
    const isByKeyboard = detail === 0 && target.matches(":focus");
    const row = target.closest(".fold") ? null : target.closest<HTMLElement>(ROWS);
    followers.button = undefined;
    if (row) followers.row = toWorkloadAndBack(row, isByKeyboard);
    else if (!isByKeyboard) return;
    // After the edit, the same button may stand for the next fix.
    else if (target.matches(".adds")) rest(target.closest<HTMLElement>(REGIONS));
    else followers.button = target.matches(".lengthens") ? toFirstNewItem(target, answers) : toRegionIfLost(target);
    observer.observe(answers, { childList: true, subtree: true });
  };
  frame.addEventListener("click", onClick, { capture: true });
}

/** Each lesson starts a new calculator. These roots had the keyboard among the answers when the last one stopped. */
const rootsToRefocus = new WeakSet<ShadowRoot>();

export function rememberFocus(root: ShadowRoot): void {
  if (root.querySelector(".output :focus-visible")) rootsToRefocus.add(root);
}

export function restoreFocus(root: ShadowRoot): void {
  if (!rootsToRefocus.delete(root)) return;
  requestAnimationFrame(() => isFocusLost() && rest(root.querySelector<HTMLElement>(".output")));
}
