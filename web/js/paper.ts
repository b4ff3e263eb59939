// The problems and the whole text, laid out for printing. On screen, both show only in part.
// The app draws too late for `beforeprint`, so this writes the DOM itself.

import { CLUSTER_NAME, type NamedText, split, type Texts } from "./files";

/** web/src/paper.rs is the other side. */
interface Problems {
  summary: string;
  listed: string[];
  /** What the list leaves out. */
  note?: string;
}

function element(tag: string, ...content: (string | Node)[]): HTMLElement {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

function problemsSection({ summary, listed, note }: Problems): HTMLElement {
  const list = element("ul", ...listed.map((problem) => element("li", problem)));
  return element("section", element("h2", "Problems"), element("p", summary), list, element("p", note ?? ""));
}

/** A number shares a box with its line, so a wrapped line cannot shift the numbers after it. */
function textSection({ name, text }: NamedText): HTMLElement {
  const lines = text.replace(/\n$/, "").split("\n");
  const digits = String(lines.length).length;
  const section = element("section", element("h2", name || "The text"));
  lines.forEach((line, index) => {
    section.append(element("pre", element("span", `${String(index + 1).padStart(digits)}  `), element("span", line)));
  });
  return section;
}

/** Fills `sheet` for each print, however it was asked for, until `signal` aborts. `problems` gives JSON. */
export function fillWhenPrinted(sheet: Element, texts: () => Texts, problems: () => string, signal: AbortSignal): void {
  const fill = (): void => {
    const found = JSON.parse(problems()) as Problems | null;
    const { cluster, workloads } = split(texts());
    const files = cluster ? [...workloads, { name: CLUSTER_NAME, text: cluster }] : workloads;
    sheet.replaceChildren(...(found ? [problemsSection(found)] : []), ...files.map(textSection));
  };
  addEventListener("beforeprint", fill, { signal });
  addEventListener("afterprint", () => sheet.replaceChildren(), { signal });
}
