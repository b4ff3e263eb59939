// A link, the frame and the element show what the screen shows.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  chooseCgroupVersion,
  fixture,
  launch,
  offered,
  open,
  paste,
  pod,
  press,
  releaseIs,
  serve,
  share,
  shows,
  tab,
  unpacked,
} from "./harness.mjs";

const pages = new Map();
const [site, host, browser] = await Promise.all([
  serve({ "Access-Control-Allow-Origin": "*" }),
  serve({}, (file) => pages.get(file)),
  launch(),
]);
after(() => Promise.all([site, host, browser].map((each) => each.close())));

const documents = (...all) => all.join("---\n");
const node = (name, cpu) =>
  `{apiVersion: v1, kind: Node, metadata: {name: ${name}}, status: {allocatable: {cpu: ${cpu}, memory: 8Gi, pods: 110}}}\n`;
const secret = (password) => `{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {key: ${password}}}\n`;
const THREE = documents(pod("web-a", "150m"), pod("web-b", "200m"), pod("db", "300m"));
const SCRIPT = `<script type="module" src="${site.url}embed.js"></script>`;

function hosted(t, body, options) {
  const name = `${pages.size}.html`;
  pages.set(name, `<!doctype html><meta charset="utf-8"><title>Docs</title><link rel="icon" href="data:,">${body}`);
  return open(t, browser, host.url + name, options);
}

/** Opens the link, the element and the frame that Share offers. */
async function copies(t, page) {
  const link = await open(t, browser, await share(page));
  const element = await hosted(t, await offered(page, "Element"));
  const framing = await hosted(t, await offered(page, "Frame"), { ready: "iframe" });
  return [link, element, framing.frameLocator("iframe")];
}

async function showsWebByCpu(scope) {
  await shows(scope, '[aria-sort="ascending"]', "CPU request");
  assert.deepEqual(await scope.locator(".workloads tbody button").allTextContents(), ["web-a", "web-b"]);
  assert.equal(await scope.getByLabel("Filter the workloads").inputValue(), "web");
  assert.equal(await scope.getByLabel("Figures").inputValue(), "Figures for all replicas");
}

test("they carry the table's filter, order and figures", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, THREE);
  await page.getByLabel("Filter the workloads").pressSequentially("web");
  await page.getByLabel("Figures").selectOption("Figures for all replicas");
  await press(page, "CPU request");
  await press(page, "CPU request");
  for (const scope of [page, ...(await copies(t, page))]) await showsWebByCpu(scope);
});

test("they carry the open workload and node, and the element names the workload", async (t) => {
  const page = await open(t, browser, site.url);
  const namesake = pod("db, namespace: staging", "400m");
  await paste(page, documents(THREE, namesake, node("large", 8), node("small", 2)));
  await page.getByRole("row", { name: "in staging" }).getByRole("button").click();
  await tab(page, "Node fit");
  await press(page.locator(".nodes"), "small");
  await shows(page, ".waterfall h3", "on small");
  for (const scope of await copies(t, page)) {
    await shows(scope, ".card", "RequestCPU400m");
    await shows(scope, ".waterfall h3", "on small");
  }
  assert.match(await offered(page, "Element"), / workload="Pod\/staging\/db"/);
});

test("they carry a pinned baseline with its options, cleaned like the text", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, documents(pod("web", "100m"), secret("hunter2")));
  await chooseCgroupVersion(page, "cgroup v1");
  await tab(page, "Compare");
  await press(page, "Pin this YAML as the baseline");
  await chooseCgroupVersion(page, "cgroup v2");
  await tab(page, "Compare");
  await paste(page, pod("web", "200m"));
  await shows(page, "#panel tr", /100m200m/);
  const changes = await page.locator("#panel tr").allTextContents();
  for (const scope of await copies(t, page)) {
    await shows(scope, "#panel tr", /100m200m/);
    assert.deepEqual(await scope.locator("#panel tr").allTextContents(), changes);
  }
  await shows(page, ".left-out", "Left out of the pinned baseline: 1 Secret");
  const everything = async () =>
    JSON.stringify(unpacked(await offered(page, "Link"))) + (await page.getByRole("dialog").textContent());
  assert.doesNotMatch(await everything(), /hunter2/);
  await page.getByLabel("Include everything").check();
  assert.match(await everything(), /hunter2/);

  await page.keyboard.press("Escape");
  await tab(page, "Breakdown");
  assert.equal(unpacked(await share(page)).open.baseline, undefined);
});

test("they carry a release as the baseline", async (t) => {
  const page = await open(t, browser, site.url);
  await tab(page, "Compare");
  await page.getByLabel("Compare with a release").selectOption("From Kubernetes 1.31");
  const headline = await page.locator("#panel .lead").textContent();
  for (const scope of await copies(t, page)) {
    await shows(scope, "#panel .lead", headline);
    assert.equal(await scope.getByLabel("Compare with a release").inputValue(), "From Kubernetes 1.31");
  }
});

test("while an edit has broken an earlier document, the link still opens the same workload", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, THREE);
  await press(page.getByRole("table"), "web-b");
  await shows(page, "h2", "Pod web-b");
  await page.locator(".cm-content").press("ControlOrMeta+Home");
  await page.keyboard.type("[");
  await page.locator(".stale").waitFor();
  const url = await share(page);
  await shows(page, "dialog .banner", "will not show the last good result");
  await shows(await open(t, browser, url), "h2", "Pod web-b");
});

test("the frozen links with a baseline and a table open whole", async (t) => {
  const [pinned, release] = await Promise.all(["pinned", "release"].map((name) => fixture(`link-v1-${name}.txt`)));
  const page = await open(t, browser, site.url + pinned.trim());
  await shows(page, "#panel tr", /100m150m/);
  assert.deepEqual(unpacked(await share(page)).open, unpacked(pinned).open);
  await page.keyboard.press("Escape");
  await tab(page, "Pod");
  await showsWebByCpu(page);
  const other = await open(t, browser, site.url + release.trim());
  assert.equal(await other.getByLabel("Compare with a release").inputValue(), "From Kubernetes 1.31");
});

test("a link opens the object that it meant, by its position or by its name", async (t) => {
  const [position, named] = await Promise.all(["position", "named"].map((name) => fixture(`link-v1-${name}.txt`)));
  const page = await open(t, browser, site.url + position.trim());
  await shows(page, "h2", "Deployment db");
  const url = await share(page);
  assert.deepEqual(unpacked(url).open, { view: "qos", workload: 1, workloadName: "Deployment/default/db" });
  await shows(await open(t, browser, url), "h2", "Deployment db");
  await shows(await open(t, browser, site.url + named.trim()), "h2", "Deployment cache");
});

test("the workload attribute takes a name, and says when there is no such workload", async (t) => {
  const page = await hosted(t, `${SCRIPT}<pod-calc workload="web-b"><pre>${THREE}</pre></pod-calc>`);
  const name = (workload) => page.locator("pod-calc").evaluate((it, to) => it.setAttribute("workload", to), workload);
  await shows(page, "h2", "Pod web-b");
  await name("pod/default/db");
  await shows(page, "h2", "Pod db");
  await name("0");
  await shows(page, '[role="alert"]', "The text has no workload named 0.");
  await page.locator(".workloads").waitFor();
});

test("a baseline pinned in an element outlasts a change of attribute", async (t) => {
  const page = await hosted(t, `${SCRIPT}<pod-calc views="compare"><pre>${pod("web", "100m")}</pre></pod-calc>`);
  await press(page, "Pin this YAML as the baseline");
  await paste(page, pod("web", "200m"));
  await page.locator("pod-calc").evaluate((it) => it.setAttribute("release", "1.33"));
  await releaseIs(page, "1.33");
  await shows(page, "#panel tr", /100m200m/);
});
