// The handle between the editor and the answers.

import { element } from "./dom";

/** The editor's part of the width, in percent. */
const [LEAST, USUAL, MOST, STEP] = [20, 40, 70, 5];

export function splitter(panes: HTMLElement): HTMLElement {
  const handle = element("div", {
    className: "splitter",
    tabIndex: 0,
    role: "separator",
    ariaLabel: "Width of the editor",
    ariaOrientation: "vertical",
    ariaValueMin: String(LEAST),
    ariaValueMax: String(MOST),
    ariaValueNow: String(USUAL),
  });
  const moveTo = (percent: number): void => {
    const width = Math.min(Math.max(percent, LEAST), MOST);
    handle.ariaValueNow = width.toFixed();
    panes.dataset.split = "";
    // A strict policy forbids the attribute in markup, and allows this.
    panes.style.setProperty("--split", `${width}%`);
  };
  handle.onkeydown = (event) => {
    const now = Number(handle.ariaValueNow);
    const target = { ArrowLeft: now - STEP, ArrowRight: now + STEP, Home: LEAST, End: MOST, Enter: USUAL }[event.key];
    if (target === undefined || event.altKey) return;
    event.preventDefault();
    moveTo(target);
  };
  handle.onpointerdown = ({ pointerId }) => handle.setPointerCapture(pointerId);
  handle.onpointermove = ({ pointerId, clientX }) => {
    if (!handle.hasPointerCapture(pointerId)) return;
    const { left, width } = panes.getBoundingClientRect();
    moveTo((100 * (clientX - left)) / width);
  };
  handle.ondblclick = () => moveTo(USUAL);
  return handle;
}
