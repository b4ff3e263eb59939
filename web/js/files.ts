// Several files as one text with an index. podcalc-view's files.rs is the other side, and docs/formats.md has the format.

export interface FileEntry {
  /** Empty for text that was typed or pasted. */
  name: string;
  lines: number;
  cluster: boolean;
}

/** One text needs no index. */
export interface Texts {
  text: string;
  files?: FileEntry[];
}

export interface NamedText {
  name: string;
  text: string;
}

export interface Parts {
  cluster: string;
  /** Never empty. */
  workloads: NamedText[];
}

export const SEPARATOR = "\n---\n";
export const CLUSTER_NAME = "Cluster";
/** A line of a view holds its file's place above these bits. */
export const LINES_PER_FILE = 2 ** 26;

/** A text whose index is missing, or is not its own, is one file. */
export function split({ text, files }: Texts): Parts {
  const whole = { cluster: "", workloads: [{ name: "", text }] };
  if (!Array.isArray(files) || files.length === 0) return whole;
  const lines = text.split("\n");
  const parts: Parts = { cluster: "", workloads: [] };
  let start = 0;
  for (const [index, file] of files.entries()) {
    const end = start + file.lines;
    const isCutThere = index === files.length - 1 ? end === lines.length : lines[end] === "---";
    if (!(file.lines >= 1 && isCutThere)) return whole;
    const own = lines.slice(start, end).join("\n");
    if (file.cluster && index === 0) parts.cluster = own;
    else parts.workloads.push({ name: file.name ?? "", text: own });
    start = end + 1;
  }
  if (parts.workloads.length === 0) parts.workloads.push({ name: "", text: "" });
  return parts;
}

export const needsIndex = (files: FileEntry[]): boolean => files.length > 1 || files[0]?.name !== "";

/** It works from the end, because the cluster's text can be many megabytes. */
export function withoutCluster<T extends Texts>(texts: T): T {
  const [first, ...files] = texts.files ?? [];
  if (!first?.cluster) return texts;
  // Each file has the line of a separator before it.
  const lines = files.reduce((sum, file) => sum + file.lines + 1, 0);
  let start = texts.text.length;
  for (let line = 0; line < lines; line++) start = texts.text.lastIndexOf("\n", start - 1);
  if (!texts.text.startsWith(SEPARATOR, start)) return texts;
  return { ...texts, text: texts.text.slice(start + SEPARATOR.length), files: needsIndex(files) ? files : undefined };
}
