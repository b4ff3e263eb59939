// The YAML that an element starts with.

/** Some highlighters end a line with `<br>`, or put a button or line numbers beside the code. */
function lines(node: Node): string {
  if (node instanceof Text) return node.data;
  if (node instanceof HTMLBRElement) return "\n";
  if (node instanceof Element && node.matches("button, .linenos, .lnt, .ln")) return "";
  return [...node.childNodes].map(lines).join("");
}

/** Without the indentation that it has only because of the HTML around it. */
export function textWithin(element: Element): string {
  const blocks = [...element.querySelectorAll("pre")].map((pre) => lines(pre.querySelector("code") ?? pre));
  const dedented = (blocks.length > 0 ? blocks : [lines(element)]).map((block) => {
    const rows = block
      .replace(/^\s*\n/, "")
      .trimEnd()
      .split("\n");
    const margin = rows.reduce((least, row) => (row.trim() ? Math.min(least, row.search(/\S/)) : least), Infinity);
    return rows.map((row) => row.slice(margin)).join("\n");
  });
  return dedented.filter(Boolean).join("\n---\n");
}

export async function fetchText(src: string, mode: RequestMode = "cors"): Promise<string> {
  const response = await fetch(src, { mode }).catch(() => {
    throw new Error(`${src} could not be fetched. On another origin, it needs Access-Control-Allow-Origin`);
  });
  if (!response.ok) throw new Error(`${src} gave ${response.status}`);
  return response.text();
}
