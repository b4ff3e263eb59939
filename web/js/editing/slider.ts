// A slider at the CPU or memory amount that is nearest the cursor on its line. Moving it is an ordinary edit.

import { type EditorState, StateField } from "@codemirror/state";
import { Decoration, EditorView, type Rect, showTooltip, type TooltipView } from "@codemirror/view";
import { element } from "./dom";

interface Amount {
  key: string;
  keyFrom: number;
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
/** The longest stop has this many characters. The slider leaves room for it, so that it holds still while it moves. */
const LONGEST_STOP = 6;

/** Only to find its place among the stops. The engine does the exact reading. */
function roughSize(text: string): number {
  const unit = /[a-z]*$/i.exec(text)?.[0] ?? "";
  const power = unit === "m" ? -1 : unit ? "KMGTPE".indexOf(unit.charAt(0).toUpperCase()) + 1 : 0;
  return Number.parseFloat(text) * (unit.endsWith("i") ? 1024 : 1000) ** power;
}

function amountAtCursor({ doc, selection: { main }, readOnly }: EditorState): Amount | undefined {
  if (readOnly || !main.empty) return undefined;
  const line = doc.lineAt(main.head);
  const start = Math.max(line.from, main.head - REACH);
  const [code = ""] = doc.sliceString(start, Math.min(line.to, main.head + REACH)).split(/(?:^|\s)#/);
  const amounts = [...code.matchAll(AMOUNT)].map(({ 1: key = "", 2: between = "", 3: text = "", index }) => {
    const from = start + index + key.length + between.length;
    const needsQuotes = between.startsWith('"') && !/:.*["']/.test(between);
    return { key, keyFrom: start + index, from, to: from + text.length, text, needsQuotes };
  });
  // One at the very end of what was searched may be cut short.
  const isWhole = ({ to }: Amount): boolean => to < main.head + REACH;
  const distance = ({ keyFrom, to }: Amount): number => Math.max(keyFrom - main.head, main.head - to, 0);
  return amounts.filter(isWhole).sort((a, b) => distance(a) - distance(b))[0];
}

/** An amount between two stops is a stop too, so that one step either way reaches its neighbour. */
function stopsAround({ key, text }: Amount): string[] {
  const stops = key.endsWith("cpu") ? CPU_STOPS : BYTE_STOPS;
  const size = roughSize(text) || 0;
  return [...stops.filter((stop) => roughSize(stop) < size), text, ...stops.filter((stop) => roughSize(stop) > size)];
}

/** After the line's text, where it covers nothing. If there is no room there, under the amount. */
function placeFor(view: EditorView, amount: Amount, width: number): Rect | null {
  const end = view.coordsAtPos(view.state.doc.lineAt(amount.to).to);
  const left = (end?.right ?? 0) + (Math.max(LONGEST_STOP - amount.text.length, 0) + 1) * view.defaultCharacterWidth;
  if (!end || left + width > view.scrollDOM.getBoundingClientRect().right) return view.coordsAtPos(amount.from);
  const top = (end.top + end.bottom - view.defaultLineHeight) / 2;
  return { left, right: left, top, bottom: top };
}

function createSlider(view: EditorView): TooltipView {
  const input = element("input", { type: "range" });
  const dom = element("div", { className: "slider" }, input);
  let amount: Amount | undefined;
  let stops: string[] = [];
  const update = (): void => {
    const before = amount;
    amount = view.state.field(slidAmount);
    if (!amount) return;
    // The stops stay as they are under a moving thumb.
    if (amount.keyFrom !== before?.keyFrom || amount.key !== before.key || !stops.includes(amount.text)) {
      stops = stopsAround(amount);
    }
    input.max = String(stops.length - 1);
    input.valueAsNumber = stops.indexOf(amount.text);
    input.ariaLabel = amount.key;
    input.ariaValueText = amount.text;
  };
  input.oninput = () => {
    const stop = stops[input.valueAsNumber];
    if (!amount || !stop) return;
    const insert = amount.needsQuotes ? `"${stop}"` : stop;
    view.dispatch({ changes: { from: amount.from, to: amount.to, insert }, userEvent: "input.type" });
  };
  // The first click of a double click on the line may have put the slider under the pointer.
  input.onmousedown = (event) => {
    if (event.detail > 1) event.preventDefault();
  };
  input.onkeydown = ({ key }) => {
    if (key === "Escape") view.focus();
  };
  update();
  // CodeMirror hides a tooltip that has no place, though its types do not say so.
  const getCoords = () => (amount && placeFor(view, amount, dom.offsetWidth)) as Rect;
  return { dom, update, getCoords, overlap: true, resize: false };
}

const [slidLine, slidText] = [Decoration.line({ class: "has-slider" }), Decoration.mark({ class: "slid" })];

const slidAmount = StateField.define<Amount | undefined>({
  create: amountAtCursor,
  update: (amount, { docChanged, selection, state }) => (docChanged || selection ? amountAtCursor(state) : amount),
});

export const slider = [
  slidAmount,
  showTooltip.from(slidAmount, (amount) => (amount ? { pos: amount.from, create: createSlider } : null)),
  EditorView.decorations.compute([slidAmount], (state) => {
    const amount = state.field(slidAmount);
    if (!amount) return Decoration.none;
    return Decoration.set([slidLine.range(state.doc.lineAt(amount.from).from), slidText.range(amount.from, amount.to)]);
  }),
];
