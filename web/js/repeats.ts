// A button that edits the text acts once for a double click or a held key.

const EDITING_BUTTONS = ".adds, .acts-once";

const isOnEditingButton = ({ target }: Event): boolean =>
  target instanceof Element && !!target.closest(EDITING_BUTTONS);

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Call it before the app adds its own listeners to `frame`. */
export function ignoreRepeats(frame: HTMLElement): void {
  // The first click changes the page, so the second may land on Undo or on the next fix.
  let didFirstClickEdit = false;
  const onClick = (event: MouseEvent): void => {
    if (event.detail <= 1) didFirstClickEdit = isOnEditingButton(event);
    else if (didFirstClickEdit) swallow(event);
  };
  const onKey = (event: KeyboardEvent): void => {
    if (event.repeat && event.key === "Enter" && isOnEditingButton(event)) swallow(event);
  };
  frame.addEventListener("click", onClick, { capture: true });
  frame.addEventListener("keydown", onKey, { capture: true });
}
