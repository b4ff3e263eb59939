// Small elements for the editor's controls and tooltips.

/** podcalc-yaml's `Markup`. */
export type Markup = ({ Words: string } | { Code: string })[];

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (onclick: () => void, ...label: (Node | string)[]): HTMLButtonElement =>
  element("button", { type: "button", className: "quiet", onclick }, ...label);

export const prose = (markup: Markup): HTMLElement =>
  element("p", {}, ...markup.map((piece) => ("Code" in piece ? element("code", {}, piece.Code) : piece.Words)));
