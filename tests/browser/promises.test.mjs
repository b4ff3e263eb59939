// A program or a page that was written against the release keeps working. tests/fixtures/released says what it offers.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { access, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { DIST, fixture, launch, open, paste, releaseIs, request, serve, shows } from "./harness.mjs";

const released = JSON.parse(await fixture("released/browser.json"));
const POD = await fixture("released/pod.yaml");

const pages = new Map([[released.attributes.src, POD]]);
const [site, host, browser, folder] = await Promise.all([
  serve({ "Access-Control-Allow-Origin": "*" }),
  serve({}, (file) => pages.get(file)),
  launch(),
  mkdtemp(join(tmpdir(), "podcalc-")),
]);
after(() => Promise.all([site.close(), host.close(), browser.close(), rm(folder, { recursive: true })]));

const tarball = (await readdir(DIST)).find((name) => name.endsWith(".tgz"));
await writeFile(join(folder, "package.json"), '{"type": "module"}');
execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", join(DIST, tarball)], { cwd: folder });

/** Imports a module as a program beside the installed package would. */
async function imported(specifier) {
  const file = join(folder, `${specifier.replaceAll("/", "-")}.js`);
  await writeFile(file, `export * from "${specifier}";`);
  return import(pathToFileURL(file));
}

/** Opens a page of another site, which keeps each report that reaches its document in `reports`. */
function hosted(t, body) {
  const name = `${pages.size}.html`;
  const listener = `window.reports = [];
    document.addEventListener("${released.event}", ({ target, detail }) => reports.push([target.localName, detail]));`;
  pages.set(name, `<!doctype html><link rel="icon" href="data:,"><script>${listener}</script>${body}`);
  return open(t, browser, host.url + name);
}

const attributes = (prefix) =>
  Object.entries(released.attributes)
    .map(([name, value]) => `${prefix}${name}='${value}'`)
    .join(" ");

const link = (contents) => `#v1=${deflateSync(JSON.stringify(contents)).toString("base64url")}`;

const openView = (page, title) => page.getByRole("tabpanel", { name: title, exact: true }).waitFor();

/** The pod of the fixtures, in dark, with only these tabs, and not to be edited. */
async function assertFramed(page, tabs) {
  await request(page, "2", "512 MiB");
  assert.deepEqual(await page.getByRole("tab").allTextContents(), tabs);
  await openView(page, tabs[0]);
  await page.locator('div[data-theme="dark"]').waitFor();
  await paste(page, "requests: {cpu: 1}");
  assert.match(await page.locator(".cm-content").textContent(), /^apiVersion: v1/);
}

async function assertAttributesWork(page) {
  await assertFramed(page, [released.views.qos, released.views.fit, released.views.cgroups]);
  await page.waitForFunction(() => window.reports.length > 0);
  const [target, report] = await page.evaluate(() => window.reports[0]);
  assert.deepEqual([target, report.kubernetes, report.workloads[0].namespace], [released.element, "1.31", "shop"]);
}

test("the package has its exports, and the site and the package their files", async () => {
  for (const [specifier, names] of Object.entries(released.exports)) {
    const module = await imported(specifier);
    for (const name of names) assert.equal(typeof module[name], "function", `${name} of ${specifier}`);
  }
  const { analyze } = await imported("podcalc");
  const report = await analyze(POD, { kubernetes: "1.31", namespace: "shop" });
  assert.deepEqual([report.kubernetes, report.workloads[0].namespace], ["1.31", "shop"]);
  assert.equal((await analyze("kind: [")).diagnostics[0].severity, "error");
  await assert.rejects(analyze(POD, { cgroup: "v3" }));

  assert.equal(createRequire(join(folder, "program.js"))(released.schemaExport).title, "Report");
  for (const file of released.siteFiles) await access(join(DIST, file));
  for (const file of released.packageFiles) await access(join(folder, "node_modules/podcalc", file));
});

test("a program that uses every type compiles", async () => {
  await writeFile(join(folder, "api.ts"), await fixture("released/api.ts"));
  const tsc = fileURLToPath(new URL("../../web/node_modules/.bin/tsc", import.meta.url));
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "api.ts"];
  const { status, stdout } = spawnSync(tsc, flags, { cwd: folder, encoding: "utf8" });
  assert.deepEqual([status, stdout], [0, ""]);
});

test("each attribute of the element has its effect, and its event has the report", async (t) => {
  const script = `<script type="module" src="${site.url}embed.js"></script>`;
  await assertAttributesWork(await hosted(t, `${script}<${released.element} ${attributes("")}></${released.element}>`));
});

test("a code block is upgraded with its data attributes, by default or by a selector", async (t) => {
  for (const [className, argument] of [
    ["podcalc", ""],
    ["yaml", '".yaml"'],
  ]) {
    const call = `import { upgradeCodeBlocks } from "${site.url}embed.js"; upgradeCodeBlocks(${argument});`;
    const block = `<pre class="${className}" ${attributes("data-")}></pre>`;
    await assertAttributesWork(await hosted(t, `${block}<script type="module">${call}</script>`));
  }
});

test("each URL parameter of a frame has its effect, in the page and in the single file", async (t) => {
  for (const file of ["", "podcalc.html"]) {
    const page = await open(t, browser, `${site.url}${file}${released.frameQuery}#yaml=${encodeURIComponent(POD)}`);
    await assertFramed(page, [released.views.qos, released.views.fit]);
    assert.equal(await page.getByRole("button", { name: "Share" }).count(), 0);
  }
});

test("each view's name opens that view, from a link and from `views`", async (t) => {
  const page = await open(t, browser, site.url);
  for (const [view, title] of Object.entries(released.views)) {
    await page.goto(site.url + link({ text: POD, open: { view } }));
    await openView(page, title);
  }
  // An unknown name would be passed over, and the one after it would open.
  for (const [view, title] of Object.entries(released.views)) {
    await page.goto(`${site.url}?embed&views=${view},qos${link({ text: POD })}`);
    await openView(page, title);
  }
});

test("a link opens its workload and its node, with its options", async (t) => {
  const contents = {
    text: await fixture("released/cluster.yaml"),
    options: { kubernetes: "1.31" },
    open: { view: "fit", workload: 2, node: "big" },
  };
  const page = await open(t, browser, site.url + link(contents));
  await shows(page, "h2", "Job report");
  await shows(page, "h3", "CPU on big");
  await releaseIs(page, "1.31");
  await page.goto(site.url + link({ ...contents, open: { ...contents.open, node: "small" } }));
  await shows(page, "h3", "CPU on small");
});

test("the fragment of each lesson, myth and list opens it", async (t) => {
  const page = await open(t, browser, site.url);
  for (const name of released.lessons) {
    await page.goto(site.url + released.lists[0]);
    await page.locator(".shelf").waitFor();
    await page.goto(`${site.url}#lesson=${name}`);
    await assert.doesNotReject(page.locator(".guide").waitFor(), name);
  }
  await page.goto(site.url + released.lists[1]);
  await shows(page, ".shelf", "BestEffort pods are always evicted first");
});
