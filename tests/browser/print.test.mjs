// What a PDF of the page says.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { extractText } from "unpdf";
import { launch, open, paste, press, serve, shows, tab } from "./harness.mjs";

const [site, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

/** Each has a line that wraps several times, and a warning at its last line. */
const warnedPod = (n) => `---
apiVersion: v1
kind: Pod
metadata:
  name: pod-${n}
# ${`wrapped-${n} `.repeat(30)}

spec:
  containers:
  - name: app
    image: app
    resources:
      limits: {cpu: 1, memory: 512m}
`;
const pods = (count) => Array.from({ length: count }, (_, n) => warnedPod(n)).join("");
const SECRET = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: hunter2}\n";

/** Without any white space, which a PDF does not keep. */
const squeezed = (text) => text.replace(/\s+/g, "");

async function printed(page) {
  const { text } = await extractText(new Uint8Array(await page.pdf()));
  return squeezed(text.join(""));
}

const holds = (paper, text) => assert.ok(paper.includes(squeezed(text)), `the print lacks: ${text}`);

test("a long text is printed whole with its line numbers, after every problem", async (t) => {
  const page = await open(t, browser, site.url);
  const text = pods(120) + SECRET;
  await paste(page, text);
  await shows(page, ".status", "120 workloads");
  const paper = await printed(page);
  const lines = text.trimEnd().split("\n");
  const numbered = squeezed(lines.map((line, index) => `${index + 1}${line}`).join(""));
  assert.ok(paper.split("Thetext").at(-1) === numbered, "the printed text differs");
  for (let n = 1; n <= 120; n++) holds(paper, `Warning, line ${13 * n}:`);
  holds(paper, "the whole text, with any Secrets and passwords in it");
  holds(paper, "Only the first 20 of 120 rows are printed");
  assert.equal(await page.locator(".sheet *").count(), 0);

  await page.getByLabel("Filter the workloads").fill("pod-11");
  await page.getByRole("button", { name: "Show more" }).waitFor({ state: "detached" });
  holds(await printed(page), "The filter “pod-11” leaves out 109 of the 120 workloads");
});

test("a print holds the open view, and says when it is the last good result", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, "limits:\n  cpu: 500m\n  memory: 512M");
  await tab(page, "Cgroups");
  await shows(page, ".file summary", "cpu.max50000 100000");
  await page.locator(".cm-content").press("B");
  await page.locator(".stale").waitFor();
  const paper = await printed(page);
  for (const text of ["cpu.max 50000 100000", "last good result", "Error, line 3:", "3 memory: 512MB"])
    holds(paper, text);
});

test("problems beyond the page's limit are counted on paper", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, pods(520).replace(/^#.*\n/gm, ""));
  await shows(page, ".status", "520 workloads");
  assert.match(await printed(page), /Thislistleavesout\d+more/);
});

test("the menu says what it prints, and has the text ready before the browser lays it out", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, SECRET);
  await shows(page, ".empty", "Paste a pod");
  await page.locator(".sheet").evaluate((sheet) => {
    window.print = () => {
      dispatchEvent(new Event("beforeprint"));
      window.sheetAtPrint = sheet.textContent;
    };
  });
  await press(page, "Export");
  await press(page, "Print Includes the whole text, Secrets too");
  assert.match(await page.evaluate(() => window.sheetAtPrint), /Problems.*password: hunter2/);
});
