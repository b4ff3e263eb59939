// The charts, the nested boxes and the groups of nodes, measured as they are drawn.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { accessibilityFaults, example, launch, open, paste, serve, shows, tab } from "./harness.mjs";

const [site, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

const PHONE = { viewport: { width: 360, height: 800 } };

const TWO_CONTAINERS = `apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
    - {name: app, image: app, resources: {requests: {cpu: 300m}, limits: {memory: 1Gi}}}
    - {name: proxy, image: proxy, resources: {limits: {cpu: 100m, memory: 64Mi}}}
`;

async function opened(t, text, status, options) {
  const page = await open(t, browser, site.url, options);
  await paste(page, text);
  await shows(page, ".results", status);
  return page;
}

/** Where each shape starts and ends, on an axis that ends at `end`. */
function spans(shapes, end) {
  return shapes.evaluateAll(
    (all, end) =>
      all.map((shape) => {
        const plot = shape.closest(".plot").getBoundingClientRect();
        const { left, right } = shape.getBoundingClientRect();
        return [left, right].map((x) => Math.round(((x - plot.left) / plot.width) * end));
      }),
    end,
  );
}

const fill = (shape) => shape.first().evaluate((it) => getComputedStyle(it).getPropertyValue("--fill"));

/** The text that is in sight, but that an edge of its own box or of the screen cuts through. */
function cutText(results) {
  const cut = [];
  for (const element of results.querySelectorAll(".label, .fitted > span, .chart text, .box > p, td")) {
    const box = element.getBoundingClientRect();
    const frame = element.closest(".fitted")?.getBoundingClientRect() ?? { left: 0, right: innerWidth };
    if (box.top >= frame.bottom - 1) continue;
    const overflows = element instanceof HTMLElement && element.scrollWidth > element.clientWidth + 1;
    if (overflows || box.left < frame.left - 1 || box.right > frame.right + 1) cut.push(element.textContent);
  }
  return cut;
}

test("throttling is drawn on a time axis, with a lane for each thread", async (t) => {
  const page = await opened(t, TWO_CONTAINERS, "proxy");
  await tab(page, "CPU under load");
  await shows(page, ".plot-title", "done after 205 ms");
  assert.equal(await page.locator(".axis text").last().textContent(), "300");
  const limited = page.locator(".plot").first();
  assert.deepEqual((await spans(limited.locator(".paint-over"), 300)).flat(), [10, 100, 110, 200]);
  assert.deepEqual((await spans(limited.locator(".colour-1"), 300)).flat(), [0, 10, 100, 110, 200, 205]);
  await page.getByRole("slider", { name: "Threads" }).press("ArrowRight");
  await shows(page, ".level-label", "thread 2");
  assert.equal(await limited.locator(".colour-1").count(), 6);
  assert.deepEqual(await accessibilityFaults(page), []);
});

test("replicas are drawn by state over seconds", async (t) => {
  const page = await opened(t, await example("autoscaling"), "512 MiB");
  await tab(page, "Autoscalers");
  await shows(page, ".axis-title", "Seconds");
  const pods = page.locator(".plot").first();
  await shows(page, ".outcome", "All 9 pods are ready after 200 s");
  assert.deepEqual(await pods.locator(".paint-active span:first-child").allTextContents(), ["3", "6", "9"]);
  assert.equal(await page.locator(".axis text").last().textContent(), "250");
  assert.deepEqual((await spans(pods.locator(".paint-over"), 250)).flat(), [30, 45, 45, 150, 150, 170]);
  assert.deepEqual((await spans(pods.locator(".paint-waiting"), 250)).flat(), [150, 170, 170, 180, 180, 200]);
  assert.deepEqual(await accessibilityFaults(page), []);
});

test("the node's memory is one bar, with the first pod to be evicted nearest to the line", async (t) => {
  const page = await opened(t, await example("pressure"), "batch");
  await tab(page, "Memory under load");
  await shows(page, ".threshold", "Eviction starts at 7 GiB");
  const node = page.locator(".plot").first();
  assert.deepEqual(await spans(node.locator(".threshold line"), 8), [[7, 7]]);
  assert.deepEqual(await spans(node.locator(".paint-reserved"), 8), [[7, 8]]);
  assert.equal(await node.locator(".paint-active").getAttribute("title"), "cache ≈4.3 GiB");
  assert.deepEqual(await spans(node.locator(".paint-active"), 80), [[12, 55]]);
  assert.deepEqual(await accessibilityFaults(page), []);
});

test("cgroups are nested boxes with their shares, for either cgroup version", async (t) => {
  const page = await opened(t, TWO_CONTAINERS, "proxy");
  await tab(page, "Cgroups");
  await page.locator(".results").getByLabel("Cgroup version").selectOption("cgroup v1");
  await shows(page, ".box .box .box .box", "app 75%, shares 307");
  await shows(page, ".box .box .box .box", "proxy 25%, shares 102");
  const [app, proxy] = await Promise.all([0, 1].map((index) => page.locator(`.box.colour-${index}`).boundingBox()));
  assert.ok(app.width > 1.5 * proxy.width, `${app.width} and ${proxy.width}`);
  assert.deepEqual(await accessibilityFaults(page), []);
});

test("a container has one colour in every view", async (t) => {
  const page = await opened(t, TWO_CONTAINERS, "proxy");
  await tab(page, "Cgroups");
  const colour = await fill(page.locator(".level", { hasText: "proxy" }).locator(".swatch"));
  assert.equal(await fill(page.locator(".box:not(:has(.box))", { hasText: "proxy" })), colour);
  assert.notEqual(await fill(page.locator(".box:not(:has(.box))", { hasText: "app" })), colour);
  await tab(page, "CPU under load");
  assert.equal(await fill(page.locator('.area[title^="10 ms"]')), colour);
  await tab(page, "Memory under load");
  assert.equal(await fill(page.locator(".measure", { hasText: "proxy" }).locator("rect")), colour);
});

test("nodes are grouped by zone, with subtotals", async (t) => {
  const page = await opened(t, (await example("zones")).replace("zone: zone-c", "zone: zone-a"), "search");
  await tab(page, "Nodes");
  await shows(page, ".node-group header", /Zone zone-a 2 nodes.*of 7840m.*of 28 GiB/);
  const names = page.locator(".node-group", { hasText: "Zone zone-a" }).locator(".cluster strong");
  assert.deepEqual(await names.allTextContents(), ["node-a", "node-c"]);
  assert.deepEqual(await accessibilityFaults(page), []);
});

test("on a phone, no label is cut and no column is off screen", async (t) => {
  const text = (await example("pressure")).replace(/\b(cache|batch)\b/g, "payments-reconciliation-worker-europe-$1");
  const page = await opened(t, text, "europe-batch", PHONE);
  for (const [view, words] of [
    ["Memory under load", "Eviction order"],
    ["CPU under load", "kernel divides"],
    ["Right-sizing", "Matching the requests"],
  ]) {
    await tab(page, view);
    await shows(page, ".simulation", words);
    assert.deepEqual(await page.locator(".results").evaluate(cutText), [], view);
  }
  assert.deepEqual(await accessibilityFaults(page), []);
});
