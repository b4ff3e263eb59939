// The first screen, navigation, files, the cluster's tab, what-ifs and the manual.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  accessibilityFaults,
  DIST,
  example,
  fixture,
  fromExamples,
  launch,
  open,
  paste,
  pod,
  press,
  request,
  STRICT_CSP,
  serve,
  share,
  shows,
  tab,
  unpacked,
} from "./harness.mjs";

const NODE = "{apiVersion: v1, kind: Node, metadata: {name: prod-1}, status: {allocatable: {cpu: 2, memory: 8Gi}}}\n";
const SCRIPT = '<script type="module" src="embed.js"></script>';
const docsPage = (attributes) =>
  `<!doctype html><html lang="en"><title>Docs</title><link rel="icon" href="data:,">${SCRIPT}
  <pod-calc ${attributes}><pre>${pod("web", "500m")}</pre></pod-calc>`;
const extras = {
  "cluster.yaml": NODE,
  "docs.html": docsPage('cluster="cluster.yaml"'),
  "compact.html": docsPage('compact cluster="cluster.yaml"'),
};
const read = (file) => extras[file] ?? readFile(join(DIST, file)).catch(() => null);
const [site, browser] = await Promise.all([serve({ "Content-Security-Policy": STRICT_CSP }, read), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

const documents = (...all) => all.join("---\n");
const fileTab = (page, name) => page.locator(".files [aria-pressed]", { hasText: name });
const file = (name, text) => ({ name, mimeType: "text/yaml", buffer: Buffer.from(text) });

async function fillCluster(page, text) {
  await fileTab(page, "Cluster").click();
  await paste(page, text);
  await shows(page, ".status", "1 node");
  await page.locator(".files [aria-pressed]").first().click();
}

test("an example opens on its own workload, also when the cluster has others", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, pod("web", "100m"));
  await fillCluster(page, documents(NODE, pod("earlier", "100m")));
  await fromExamples(page, "Why is it Pending?");
  await shows(page, ".results h2", "Pod db");
});

for (const viewport of [
  { width: 1440, height: 900 },
  { width: 1280, height: 720 },
  { width: 360, height: 740 },
]) {
  test(`the first screen has the verdict and every answer at ${viewport.width}px`, async (t) => {
    const page = await open(t, browser, site.url, { viewport });
    await shows(page, ".notices.good", "No problem was found, and this pod fits");
    await request(page, "850m", "704 MiB");
    await shows(page, ".cgroup-card", /cpu\.max 200000 100000/);
    const { y, height } = await page.locator(".cards").boundingBox();
    assert.ok(y + height <= viewport.height, `the cards end at ${y + height}`);
  });
}

test("without nodes the verdict is not green, and the worst problem comes first", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, "limits: {cpu: 1, memory: 1Gi}");
  await shows(page, ".notices.plain", "Paste a Node");
  await paste(page, documents(pod("a", "1"), "{requests: {cpu: 2}, limits: {cpu: 1}}\n"));
  await shows(page, ".output .notices.bad li:first-child", "Error, line 3");
});

test("the open workload stays through a paste above it, new nodes and a new name", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, documents(pod("a", "100m"), pod("b", "200m")));
  await page.getByRole("button", { name: "b", exact: true }).last().click();
  await request(page, "200m", "none");
  await paste(page, documents(pod("first", "300m"), pod("a", "100m"), pod("b", "250m"), NODE));
  await request(page, "250m", "none");
  await page.locator("h2 .ref").click();
  await page.keyboard.press("Home");
  for (let steps = 0; steps < "{apiVersion: v1, kind: Pod, metadata: {name: b".length; steps++)
    await page.keyboard.press("ArrowRight");
  await page.keyboard.type("ee");
  await shows(page, "h2", "Pod bee");
});

test("Back, Forward and a reload keep the view, the sort and the filter", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, documents(pod("web-a", "100m"), pod("web-b", "200m"), pod("db", "300m")));
  await shows(page, ".shares", "web-b");
  await press(page, "CPU request");
  await page.getByLabel("Filter the workloads").fill("web");
  await page.locator(".workloads tbody button").first().click();
  await tab(page, "QoS");
  await page.goBack();
  await page.getByRole("tabpanel", { name: "Breakdown" }).waitFor();
  await page.goBack();
  const isSortedAndFiltered = async () => {
    await shows(page, ".workloads tbody tr:first-child", "web-b");
    assert.equal(await page.getByLabel("Filter the workloads").inputValue(), "web");
  };
  await isSortedAndFiltered();
  await page.reload();
  await isSortedAndFiltered();
  await page.goForward();
  await shows(page, "h2", "Pod web-b");
});

test("the table has a column for GPUs only when a pod asks for one", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, documents(pod("a", "1"), pod("b", "1")));
  await shows(page, ".workloads thead", /Memory limitQoS/);
  await paste(page, documents(pod("a", "1"), "limits: {nvidia.com/gpu: 2}\n"));
  await shows(page, ".workloads thead", /Memory limitGPUsQoS/);
  await shows(page, ".card", "2 GPUs");
});

test("files get tabs, a problem names its file, and its fix edits that file", async (t) => {
  const page = await open(t, browser, site.url);
  await page
    .getByLabel("Open")
    .setInputFiles([file("bad.yaml", "# one\nlimits: {memory: 512m}\n"), file("web.yaml", pod("web", "1"))]);
  await shows(page, ".notices", "bad.yaml line 2");
  await shows(page, ".cm-content", "name: web");
  await press(page, "Write 512Mi");
  await shows(page, ".cm-content", "512Mi");
  await shows(page, '.files [aria-pressed="true"]', "bad.yaml");
  await press(page, "Close web.yaml");
  await shows(page, ".status", "Read 1 workload");
  await press(page, "Undo");
  await shows(page, ".status", "Read 2 workloads");
  await page.reload();
  await fileTab(page, "web.yaml").click();
  await shows(page, ".cm-content", "name: web");
});

test("the cluster outlasts a paste, an example and a reload, and a link carries it cleaned", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, pod("web", "1"));
  await fillCluster(
    page,
    documents(NODE, "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {a: hunter2}}\n"),
  );
  await paste(page, pod("big", "3"));
  await shows(page, ".notices", "Pending");
  await fromExamples(page, "Sidecars, in order");
  await page.reload();
  await shows(page, ".status", "Read 1 workload, 1 node");
  await tab(page, "Node fit");
  const url = await share(page);
  assert.ok(!unpacked(url).text.includes("hunter2"));
  const visitor = await open(t, browser, url);
  assert.ok(!(await visitor.locator(".cm-content").textContent()).includes("prod-1"));
  await visitor.locator(".fall .ref").first().click();
  await shows(visitor, ".cm-content", "prod-1");
});

test("the frozen link with files opens whole", async (t) => {
  const page = await open(t, browser, site.url + (await fixture("link-v1-files.txt")).trim());
  await shows(page, ".status", "Read 2 workloads and 1 node.");
  assert.deepEqual(await page.locator(".files [aria-pressed]").allTextContents(), ["web.yaml", "db.yaml", "Cluster"]);
});

test("?cluster= loads a file of this site, and of no other", async (t) => {
  const page = await open(t, browser, `${site.url}?cluster=cluster.yaml`);
  await paste(page, pod("web", "1"));
  await shows(page, ".status", "Read 1 workload and 1 node.");
  const elsewhere = site.url.replace("127.0.0.1", "localhost");
  await shows(
    await open(t, browser, `${site.url}?cluster=${elsewhere}cluster.yaml`),
    ".link-bar.bad",
    "is not on this site",
  );
});

test("the opening example's node is not counted with a real cluster", async (t) => {
  const published = await open(t, browser, `${site.url}?cluster=cluster.yaml`);
  const typed = await open(t, browser, site.url);
  await fileTab(typed, "Cluster").click();
  await paste(typed, NODE);
  await shows(typed, ".status", "Read 1 workload, 1 node");
  for (const page of [published, typed]) {
    await page.locator(".files button", { hasText: "+" }).click();
    await paste(page, pod("big", "3"));
    await shows(page, ".status", "Read 2 workloads, 1 node");
    await shows(page, ".notices", "Pending");
  }
});

test("a manifest that breaks keeps its last good figures, and does not turn into its live object", async (t) => {
  const page = await open(t, browser, site.url);
  const web = (cpu, metadata = "") => `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web${metadata}},
    spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}},
    spec: {containers: [{name: app, image: app, resources: {requests: {cpu: ${cpu}}}}]}}}}`;
  await paste(page, web("200m"));
  await fileTab(page, "Cluster").click();
  await paste(page, web("100m", ', resourceVersion: "1"'));
  await page.locator(".files [aria-pressed]").first().click();
  await request(page, "200m", "none");
  await page.locator(".cm-content").press("ControlOrMeta+End");
  await page.keyboard.type("}");
  await shows(page, ".banner", "Your YAML has an error, so this is the last good result.");
  await request(page, "200m", "none");
});

test("a cluster that does not load is not stood in for by an earlier one", async (t) => {
  const page = await open(t, browser, `${site.url}?cluster=cluster.yaml`);
  await paste(page, pod("web", "1"));
  await shows(page, ".status", "Read 1 workload and 1 node.");
  await page.goto(`${site.url}?cluster=http://localhost/cluster.yaml`);
  await shows(page, ".notices.plain", "Paste a Node");
  await shows(page, ".link-bar.bad", "The cluster was not loaded");
});

test("a file that replaces its namesake says so, and the old text outlasts a reload", async (t) => {
  const page = await open(t, browser, site.url);
  await page.getByLabel("Open").setInputFiles([file("d.yaml", pod("api", "100m"))]);
  await request(page, "100m", "none");
  await page.getByLabel("Open").setInputFiles([file("d.yaml", pod("web", "200m"))]);
  await shows(page, "[role=status]", "had the same name");
  await request(page, "200m", "none");
  await page.reload();
  await fromExamples(page, "d.yaml");
  await request(page, "100m", "none");
});

test("in an element, a paste leaves the company's nodes, and Reset brings the pod back", async (t) => {
  const page = await open(t, browser, `${site.url}docs.html`);
  await shows(page, ".status", "1 node");
  assert.equal(await page.getByRole("button", { name: "Reset" }).count(), 0);
  await paste(page, pod("mine", "3"));
  await shows(page, ".notices", "Pending");
  await press(page, "Reset");
  await request(page, "500m", "none");
  await shows(page, ".status", "1 node");
  assert.equal(await page.getByRole("button", { name: "Reset" }).count(), 0);
});

test("a compact element is under 400px tall, wide and narrow", async (t) => {
  for (const width of [1000, 640, 360]) {
    const page = await open(t, browser, `${site.url}compact.html`, { viewport: { width, height: 800 } });
    await paste(page, await example("first"));
    await request(page, "850m", "704 MiB");
    const { height } = await page.locator(".element").boundingBox();
    assert.ok(height < 400, `${height} at ${width}`);
    const cut = await page.locator(".output").evaluate((output) => output.scrollHeight - output.clientHeight);
    if (width > 360) assert.equal(cut, 0, `the cards are cut off at ${width}`);
  }
});

test("a what-if is a chip, which goes on request, with its subject, or when usage is pasted", async (t) => {
  const page = await open(t, browser, site.url);
  const chips = page.locator(".what-ifs li");
  const slide = async () => {
    await paste(page, pod("web", "1"));
    await tab(page, "Right-sizing");
    await page.locator("#panel").getByRole("slider").first().press("ArrowRight");
    await shows(page, ".what-ifs", "web/app");
  };
  await slide();
  await press(page, "Remove this what-if");
  await chips.waitFor({ state: "detached" });
  for (const text of [
    pod("other", "1"),
    documents(pod("web", "1"), "NAME  CPU(cores)  MEMORY(bytes)\nweb  70m  90Mi\n"),
  ]) {
    await slide();
    await paste(page, text);
    await chips.waitFor({ state: "detached" });
  }
  await shows(page, "#panel", "70m");
});

test("Help opens the manual, whose links all lead somewhere", async (t) => {
  const page = await open(t, browser, site.url);
  const pages = new Set([await page.getByRole("link", { name: "Help" }).evaluate((link) => link.href)]);
  const [anchors, wanted] = [new Set(), []];
  for (const address of pages) {
    assert.ok((await page.goto(address)).ok(), address);
    for (const id of await page.locator("[id]").evaluateAll((all) => all.map((it) => it.id)))
      anchors.add(`${address}#${id}`);
    for (const href of await page.locator("main a").evaluateAll((all) => all.map((it) => it.href))) {
      if (!href.startsWith(site.url)) continue;
      pages.add(href.split("#")[0]);
      if (href.includes("#")) wanted.push(href);
    }
  }
  assert.ok(pages.size > 10);
  assert.deepEqual(
    wanted.filter((href) => !anchors.has(href)),
    [],
  );
  assert.deepEqual(await accessibilityFaults(page), []);
});
