// Hands the visitor a file.

/** Long enough for a browser that asks where to save it. */
const KEEP_MS = 60_000;

export function download(extension: string, text: string): void {
  const contents = extension === "json" ? `${JSON.stringify(JSON.parse(text), null, 2)}\n` : text;
  const anchor = document.createElement("a");
  anchor.download = `podcalc.${extension}`;
  anchor.href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), KEEP_MS);
}
