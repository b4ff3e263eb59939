// A slider for each CPU or memory amount on the cursor's line. Moving one is an ordinary edit.

import type { EditorState } from "@codemirror/state";
import { type EditorView, type Panel, showPanel } from "@codemirror/view";

interface Amount {
  key: string;
  from: number;
  to: number;
  text: string;
  /** A number in JSON or YAML, which cannot take a unit without quotes in the former. */
  needsQuotes: boolean;
}

const words = (text: string): string[] => text.split(" ");
const CPU_STOPS = words(
  "10m 25m 50m 75m 100m 150m 200m 250m 300m 400m 500m 600m 750m 1 1250m 1500m 2 3 4 6 8 16 32 64",
);
const BYTE_STOPS = words(
  "16Mi 32Mi 64Mi 96Mi 128Mi 192Mi 256Mi 384Mi 512Mi 768Mi 1Gi 1536Mi 2Gi 3Gi 4Gi 6Gi 8Gi 12Gi 16Gi 32Gi 64Gi 128Gi",
);
const AMOUNT = /\b((?:requests\.|limits\.)?(?:cpu|memory|ephemeral-storage))("?: *["']?)([\d.]+[a-zA-Z]{0,2})\b/g;
/** A minified document is one line, so only this much around the cursor is searched. */
const REACH = 120;
const MOST_SLIDERS = 4;

/** Only to find the nearest stop. The engine does the exact reading. */
function roughSize(text: string): number {
  const unit = /[a-z]*$/i.exec(text)?.[0] ?? "";
  const power = unit === "m" ? -1 : unit ? "KMGTPE".indexOf(unit.charAt(0).toUpperCase()) + 1 : 0;
  return Number.parseFloat(text) * (unit.endsWith("i") ? 1024 : 1000) ** power;
}

function amountsAtCursor({ doc, selection: { main }, readOnly }: EditorState): Amount[] {
  if (readOnly || !main.empty) return [];
  const line = doc.lineAt(main.head);
  const start = Math.max(line.from, main.head - REACH);
  const [code = ""] = doc.sliceString(start, Math.min(line.to, main.head + REACH)).split(/(?:^|\s)#/);
  // One at the very end of what was searched may be cut short.
  const isWhole = ({ to }: Amount): boolean => to < main.head + REACH;
  const amounts = [...code.matchAll(AMOUNT)].map(({ 1: key = "", 2: between = "", 3: text = "", index }) => {
    const from = start + index + key.length + between.length;
    return {
      key,
      from,
      to: from + text.length,
      text,
      needsQuotes: between.startsWith('"') && !/:.*["']/.test(between),
    };
  });
  return amounts.filter(isWhole).slice(0, MOST_SLIDERS);
}

const stopsOf = ({ key }: Amount): string[] => (key.endsWith("cpu") ? CPU_STOPS : BYTE_STOPS);

function slider(view: EditorView, index: number): HTMLLabelElement {
  const input = Object.assign(document.createElement("input"), { type: "range" });
  input.addEventListener("input", () => {
    const amount = amountsAtCursor(view.state)[index];
    const stop = amount && stopsOf(amount)[input.valueAsNumber];
    if (!amount || !stop) return;
    const insert = amount.needsQuotes ? `"${stop}"` : stop;
    view.dispatch({ changes: { from: amount.from, to: amount.to, insert }, userEvent: "input.type" });
  });
  const label = document.createElement("label");
  label.append(document.createElement("span"), input);
  return label;
}

function panel(view: EditorView): Panel {
  const dom = Object.assign(document.createElement("div"), { className: "sliders" });
  const update = (): void => {
    const amounts = amountsAtCursor(view.state);
    while (dom.children.length > amounts.length) dom.lastChild?.remove();
    amounts.forEach((amount, index) => {
      const label = dom.children[index] ?? dom.appendChild(slider(view, index));
      const [name, input] = label.children as unknown as [HTMLElement, HTMLInputElement];
      const stops = stopsOf(amount);
      name.textContent = amount.key;
      input.max = String(stops.length - 1);
      input.valueAsNumber = stops.filter((stop) => roughSize(stop) < roughSize(amount.text)).length;
      input.ariaValueText = amount.text;
    });
  };
  update();
  return { dom, update };
}

export const sliders = showPanel.compute(["doc", "selection"], (state) =>
  amountsAtCursor(state).length > 0 ? panel : null,
);
