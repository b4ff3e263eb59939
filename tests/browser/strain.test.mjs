// The page at and past its limits.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deployments, documents, nodes, pods } from "./bench/inputs.mjs";
import {
  fillLocalStorage,
  fullyLoaded,
  launch,
  open,
  paste,
  pod,
  request,
  serve,
  share,
  shows,
  tab,
  unpacked,
} from "./harness.mjs";

const [site, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

test("while the engine is busy the page says so, and of the edits meanwhile only the last is worked out", async (t) => {
  const holdMessages = () => {
    const send = Worker.prototype.postMessage;
    Worker.prototype.postMessage = async function (message) {
      window.texts?.push(message.update?.text);
      await window.gate;
      send.call(this, message);
    };
  };
  const page = await open(t, browser, site.url, { prepare: (page) => page.addInitScript(holdMessages) });
  await page.evaluate(() => {
    window.texts = [];
    window.gate = new Promise((resolve) => (window.release = resolve));
  });
  for (const cpu of [1, 2, 3, 4]) await paste(page, `limits: {cpu: ${cpu}, memory: 1Gi}`);
  await shows(page, ".working", "Working…");
  await page.evaluate(() => window.release());
  await request(page, "4", "1 GiB");
  assert.deepEqual(await page.evaluate(() => window.texts.filter(Boolean).map((text) => text[14])), ["1", "4"]);
  assert.equal(await page.locator(".working").textContent(), "");
});

test("the cluster's text goes to the engine once, however often the pod beside it is edited", async (t) => {
  const watchMessages = () => {
    const send = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      window.sent?.push(JSON.stringify(message.update ?? {}));
      send.call(this, message);
    };
  };
  const page = await open(t, browser, site.url, { prepare: (page) => page.addInitScript(watchMessages) });
  await paste(page, pod("web", 1));
  await page.locator(".files [aria-pressed]").last().click();
  await paste(page, documents(nodes(3)));
  await shows(page, ".card", "3 of 3 nodes");
  await page.locator(".files [aria-pressed]").first().click();
  await page.evaluate(() => (window.sent = []));
  await paste(page, pod("web", 999));
  await shows(page, ".card", "Never fits");
  const sent = (await page.evaluate(() => window.sent)).join();
  assert.match(sent, /cpu: 999/);
  assert.doesNotMatch(sent, /kind: Node/);
});

test("a text that could not be sent to the engine is sent again with the next question", async (t) => {
  const failOnRequest = () => {
    const send = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (window.isOutOfMemory && message.task) throw new DOMException("out of memory", "DataCloneError");
      send.call(this, message);
    };
  };
  const page = await open(t, browser, site.url, { prepare: (page) => page.addInitScript(failOnRequest) });
  // Without its second part the engine would trap, and so start again by chance.
  await fullyLoaded(page);
  await paste(page, "limits: {cpu: 2, memory: 1Gi}");
  await request(page, "2", "1 GiB");
  await page.evaluate(() => (window.isOutOfMemory = true));
  await paste(page, "limits: {cpu: 3, memory: 1Gi}");
  await shows(page, ".banner", "out of memory");
  await page.evaluate(() => (window.isOutOfMemory = false));
  assert.match(unpacked(await share(page)).text, /cpu: 3/);
});

test("500 nodes and 5,000 pods are all placed", async (t) => {
  const page = await open(t, browser, site.url);
  page.setDefaultTimeout(120_000);
  await paste(page, documents(nodes(500), pods(5000)));
  await shows(page, ".workloads tfoot", "All admitted pods5000");
  assert.equal(await page.locator(".status-cell.bad").count(), 0);
});

test("a long text is left plain, its suggestions are all counted, and colour returns with a short one", async (t) => {
  const page = await open(t, browser, site.url);
  page.setDefaultTimeout(120_000);
  const coloured = page.locator(".cm-content [class*=tok-]");
  await paste(page, documents(deployments(1000, 3)));
  // Nothing spreads any of them, and none of their 20 namespaces has a policy.
  await shows(page, ".suggestions > summary", "1020 suggestions");
  await page.locator(".suggestions > summary").click();
  assert.equal(await page.locator(".suggestions .place").count(), 20);
  await page.getByRole("button", { name: "Show more suggestions" }).click();
  await shows(page, ".suggestions", "The command lists them all.");
  assert.equal(await page.locator(".suggestions .place").count(), 100);
  await page.getByRole("button", { name: "Show more (980 left)" }).click();
  await page.getByRole("button", { name: "app-60", exact: true }).click();
  await shows(page, "h2", "app-60");
  await page.goBack();
  await page.getByRole("button", { name: "Show more (930 left)" }).waitFor();
  assert.equal(await coloured.count(), 0);
  await paste(page, documents(pods(1)));
  await coloured.first().waitFor();
});

test("with storage full, the text and its answers stay, and the page says that the draft is not kept", async (t) => {
  const page = await open(t, browser, site.url);
  await fillLocalStorage(page);
  await paste(page, "limits: {cpu: 2, memory: 1Gi}");
  await shows(page, ".status", "will not store the draft, so closing this tab loses it");
  await request(page, "2", "1 GiB");
  await shows(page, ".cm-content", "limits: {cpu: 2, memory: 1Gi}");
});

test("a file over 64 MiB is refused, and the text stays", async (t) => {
  const page = await open(t, browser, site.url);
  page.setDefaultTimeout(120_000);
  await paste(page, "limits: {cpu: 2, memory: 1Gi}");
  await request(page, "2", "1 GiB");
  await page.locator("input[type=file]").evaluate((input) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([`${"#".repeat(127)}\n`.repeat(2 ** 19 + 1)], "large.yaml"));
    input.files = transfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  });
  await shows(page, ".toast, .banner", "64 MiB");
  await shows(page, ".cm-content", "limits: {cpu: 2, memory: 1Gi}");
});

test("after a paste over 64 MiB, the page says that it is too large, and nothing describes the old text", async (t) => {
  const page = await open(t, browser, site.url);
  page.setDefaultTimeout(120_000);
  await paste(page, "limits: {cpu: 2, memory: 512m}");
  await page.locator(".cm-lintRange").first().waitFor();
  await page.locator(".cm-content").evaluate((editor) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", `\n${"#".repeat(999)}`.repeat(70_000));
    editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  await shows(page, ".banner", "This text is too large: the page takes up to 64 MiB.");
  await shows(page, ".status", /This text was not read\..*a reload loses it/);
  assert.doesNotMatch(await page.locator(".banner").textContent(), /safe/);
  await page.keyboard.press("ControlOrMeta+Home");
  await shows(page, ".cm-line", "512m");
  assert.equal(await page.locator(".notices, .cm-lintRange, .card").count(), 0);
  await page.keyboard.press("ControlOrMeta+z");
  await shows(page, ".status", "Read 1 workload");
});

test("a reservation far beyond the node leaves every bar inside its track", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(
    page,
    `${pod("web", 1)}---
{apiVersion: v1, kind: Node, metadata: {name: small}, status: {capacity: {cpu: 4, memory: 8Gi, pods: 110}}}
---
{apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration, kubeReserved: {cpu: 100Mi, memory: 1Ti}}`,
  );
  await shows(page, ".status", "1 node");
  await tab(page, "Node fit");
  await page.locator(".waterfall").first().waitFor();
  const endOf = (all) => all.map((it) => parseFloat(it.getAttribute("x")) + parseFloat(it.getAttribute("width")));
  const ends = await page.locator("svg.bar > rect").evaluateAll(endOf);
  assert.ok(ends.length > 0 && ends.every((end) => end >= 0 && end <= 100.001), `${ends}`);
});
