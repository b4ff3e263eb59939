// Prices, the cheapest types, and the list of instance types that comes on demand.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { accessibilityFaults, DIST, launch, open, paste, pod, request, serve, shows, tab } from "./harness.mjs";

const [site, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

const NODE = `{apiVersion: v1, kind: Node, status: {allocatable: {cpu: 2, memory: 8Gi}},
  metadata: {name: a, labels: {node.kubernetes.io/instance-type: m5.large}}}\n`;

async function showCost(scope) {
  await paste(scope, `${pod("web", "1500m")}---\n${NODE}`);
  await request(scope, "1500m", "none");
  await tab(scope, "Capacity");
}

test("the list is fetched once, and only when a view needs it", async (t) => {
  const fetched = [];
  const prepare = (page) => page.on("request", (each) => each.url().includes("instances.csv") && fetched.push(each));
  const page = await open(t, browser, site.url, { prepare });
  await paste(page, `${pod("web", "1")}---\n${NODE}`);
  await shows(page, ".status", "1 node");
  assert.doesNotMatch(await page.locator(".results").textContent(), /\$\d/);
  assert.equal(fetched.length, 0);
  await showCost(page);
  await shows(page, ".cost", /about \$70 a month, at list prices \(AWS us-east-1, 2026-07-20\)/);
  await paste(page, `${pod("web", "1")}---\n${NODE.replace("m5.large", "c5.large")}`);
  await shows(page, ".cost", /about \$62 a month/);
  assert.equal(fetched.length, 1);
  assert.deepEqual(await accessibilityFaults(page), []);
});

test("each type is a point, and a row chooses its type", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, pod("web", "1500m"));
  await tab(page, "Capacity");
  await page.locator("#instances option").first().waitFor({ state: "attached" });
  await page.getByLabel("Instance type", { exact: true }).last().fill("m5.large");
  await shows(page, ".cost", /arm64 node runs only images that are built for arm64/);
  const rows = page.locator(".cost .ranking .link");
  const plotted = (await page.locator(".cost .point title").allTextContents()).flatMap((names) => names.split(", "));
  assert.equal(plotted.length, await rows.count());
  const [, name] = (await rows.first().textContent()).split(" ");
  await rows.first().click();
  await shows(page, "#panel .lead", name);
});

test("without the list, the view says so, and tries again", async (t) => {
  let isWithheld = true;
  const flaky = await serve(undefined, (file) =>
    isWithheld && file === "instances.csv" ? null : readFile(join(DIST, file)).catch(() => null),
  );
  t.after(() => flaky.close());
  const page = await open(t, browser, flaky.url, { allowErrors: true });
  await showCost(page);
  await shows(page, ".cost", /could not download its list of prices/);
  isWithheld = false;
  await tab(page, "Nodes");
  await tab(page, "Capacity");
  await shows(page, ".cost", /about \$70 a month/);
});

test("the single file has the list inside it", async (t) => {
  const page = await open(t, browser, pathToFileURL(join(DIST, "podcalc.html")).href);
  await showCost(page);
  await shows(page, ".cost", /about \$70 a month/);
});

test("the element fetches the list from beside its script", async (t) => {
  const html = '<!doctype html><script type="module" src="embed.js"></script><pod-calc></pod-calc>';
  const host = await serve({}, (file) => (file === "index.html" ? html : readFile(join(DIST, file)).catch(() => null)));
  t.after(() => host.close());
  const page = await open(t, browser, host.url, { ready: ".cm-content", allowErrors: true });
  await showCost(page);
  await shows(page, ".cost", /about \$70 a month/);
});
