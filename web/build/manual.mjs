// Turns the README and docs/ into plain pages, which the app's Help link opens.

import { copyFile, mkdir, readdir, writeFile } from "node:fs/promises";
import { Marked } from "marked";
import { readSource, source, staged } from "./esbuild.mjs";

/**
 * The anchor that GitHub gives a heading, which the docs link to.
 * @param {string} heading
 */
const anchor = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w\- ]/g, "")
    .replaceAll(" ", "-");

/**
 * The address within the manual. `undefined` for a file of the repository, which is not served.
 * @param {string} href
 * @param {string} folder how the page's links spell docs/
 */
function served(href, folder) {
  if (/^(https?:|#)/.test(href)) return href;
  const page = href.startsWith(folder) && /^([a-z-]+)\.md(#.*)?$/.exec(href.slice(folder.length));
  return page ? `${page[1]}.html${page[2] ?? ""}` : undefined;
}

/**
 * @param {string} markdown
 * @param {string} folder
 */
function page(markdown, folder) {
  const marked = new Marked({
    renderer: {
      heading({ tokens, depth, text }) {
        return `<h${depth} id="${anchor(text)}">${this.parser.parseInline(tokens)}</h${depth}>`;
      },
      link({ href, tokens }) {
        const [address, label] = [served(href, folder), this.parser.parseInline(tokens)];
        return address ? `<a href="${address}">${label}</a>` : label;
      },
      image: ({ href, text }) => `<img src="${href.slice(folder.length)}" alt="${text}">`,
    },
  });
  const title = /^# (.*)/.exec(markdown)?.[1];
  // A box that scrolls has to take the focus, or a keyboard cannot scroll it.
  const body = marked.parse(markdown, { async: false }).replace(/<(pre|table)>/g, '<$1 tabindex="0">');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title} · podcalc manual</title>
<link rel="icon" href="../icon.svg">
<link rel="stylesheet" href="manual.css">
<nav><a href="../index.html">Open podcalc</a> <a href="index.html#manual">All pages</a></nav>
<main>${body}</main>
</html>
`;
}

export async function writeManual() {
  await mkdir(staged("manual"), { recursive: true });
  await copyFile(source("styles/manual.css"), staged("manual/manual.css"));
  await writeFile(staged("manual/index.html"), page(await readSource("../README.md"), "docs/"));
  for (const name of await readdir(source("../docs"))) {
    const target = staged(`manual/${name.replace(/\.md$/, ".html")}`);
    if (name.endsWith(".md")) await writeFile(target, page(await readSource(`../docs/${name}`), ""));
    else await copyFile(source(`../docs/${name}`), target);
  }
}
