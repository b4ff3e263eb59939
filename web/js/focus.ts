// A button that is pressed by keyboard may vanish with the view that held it. What takes its place then gets the focus.

const CONTROLS = "button:enabled, summary, a[href], input:enabled, select:enabled";

function firstAddedControl(frame: HTMLElement, changes: MutationRecord[]): HTMLElement | undefined {
  const added = changes.flatMap((change) => [...change.addedNodes]);
  // In the page's order, which is not the order in which they were added.
  const controls = [...frame.querySelectorAll<HTMLElement>(CONTROLS)];
  return controls.find((control) => added.some((node) => node.contains(control)) && control.offsetParent);
}

export function keepFocus(frame: HTMLElement): void {
  const observer = new MutationObserver((changes) => {
    if (document.activeElement === document.body) firstAddedControl(frame, changes)?.focus();
  });
  const onClick = ({ detail, target }: MouseEvent): void => {
    observer.disconnect();
    const isByKeyboard = detail === 0;
    const answers = target instanceof Element && target.matches(":focus") && target.closest(".output");
    if (isByKeyboard && answers) observer.observe(answers, { childList: true, subtree: true });
  };
  frame.addEventListener("click", onClick, { capture: true });
  frame.addEventListener("focusin", () => observer.disconnect());
}
