// The editor's hints, tooltips, completion, fixes, slider, search, folding, outline and splitter.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  accessibilityFaults,
  DIST,
  fullyLoaded,
  launch,
  open,
  paste,
  pod,
  press,
  request,
  STRICT_CSP,
  serve,
  shows,
} from "./harness.mjs";

const pages = new Map();
const [site, host, browser] = await Promise.all([
  serve({ "Access-Control-Allow-Origin": "*", "Content-Security-Policy": STRICT_CSP }),
  serve({}, (file) => pages.get(file)),
  launch(),
]);
after(() => Promise.all([site, host, browser].map((each) => each.close())));

const POD = `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      resources:
        requests:
          cpu: 120m
        limits:
          cpu: 500m`;
const LIMIT_RANGE = `{apiVersion: v1, kind: LimitRange, metadata: {name: defaults}, spec: {limits: [{type: Container, defaultRequest: {memory: 64Mi}}]}}`;

async function withText(t, text, options) {
  const page = await open(t, browser, site.url, options);
  await fullyLoaded(page);
  await paste(page, text);
  return page;
}

const line = (page, text) => page.locator(".cm-line", { hasText: text });
const hinted = (page, text, hint) =>
  line(page, text)
    .and(page.locator(`[data-hint="${hint}"]`))
    .waitFor();
const text = async (page) => (await page.locator(".cm-line").allTextContents()).join("\n");
const hintsKey = (page) => page.evaluate(() => localStorage.getItem("podcalc.hints-off"));

/** Points at the first key on a line. */
const pointAt = (page, text) => line(page, text).locator(".tok-propertyName").first().hover();

test("hints follow the text, and are no part of it", async (t) => {
  const page = await withText(t, `${LIMIT_RANGE}\n---\n${POD}`);
  await hinted(page, "cpu: 500m", "cpu.max 50000 100000");
  await hinted(page, "name: web", "Burstable · Admitted");
  await hinted(page, "resources:", "LimitRange adds requests memory 64 MiB");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("0m");
  await hinted(page, "cpu: 5000m", "cpu.max 500000 100000");
  assert.doesNotMatch(await page.locator(".cm-content").innerText(), /cpu\.max/);
  assert.deepEqual(await accessibilityFaults(page), []);
});

test("each file has its own hints, which follow the cluster", async (t) => {
  const page = await withText(t, POD);
  await page.getByRole("group", { name: "Files" }).getByRole("button", { name: "Cluster" }).click();
  await paste(
    page,
    "apiVersion: v1\nkind: Node\nmetadata: {name: small}\nstatus:\n  capacity: {cpu: 100m, memory: 1Gi}",
  );
  await hinted(page, "capacity:", "924 MiB allocatable");
  await press(page, "Your YAML");
  await hinted(page, "name: web", "Burstable · Pending");

  await press(page, "Outline");
  await page.getByRole("list", { name: "Objects" }).getByRole("button", { name: "Node small" }).click();
  await line(page, "kind: Node").waitFor();
});

test("the switch is stored only while it is off", async (t) => {
  const page = await withText(t, POD);
  await hinted(page, "cpu: 500m", "cpu.max 50000 100000");
  assert.equal(await hintsKey(page), null);
  await press(page, "Hints");
  assert.equal(await page.locator("[data-hint]").count(), 0);
  await page.reload();
  await page.getByRole("button", { name: "Hints", pressed: false }).click();
  await hinted(page, "cpu: 500m", "cpu.max 50000 100000");
  assert.equal(await hintsKey(page), null);
});

test("a lesson shows no hints before the guess", async (t) => {
  const page = await open(t, browser, `${site.url}#lesson=sidecars`, { ready: ".guide" });
  await fullyLoaded(page);
  // The engine answers in order, so any hints would have come before the outline.
  await press(page, "Outline");
  await page.getByRole("list", { name: "Objects" }).waitFor();
  assert.equal(await page.locator("[data-hint]").count(), 0);
  await press(page, "600m");
  await hinted(page, "restartPolicy: Always", "sidecar");
});

test("in a long text, the outline finds an object, and its hints come with it", async (t) => {
  const page = await withText(t, Array.from({ length: 400 }, (_, index) => pod(`p${index}`, "1")).join("---\n"));
  await shows(page, ".status", "400 workloads");
  await press(page, "Outline");
  await shows(page, ".outline", "300 more");
  assert.deepEqual(await accessibilityFaults(page), []);
  await page.keyboard.type("pod p123");
  await page.keyboard.press("Enter");
  await hinted(page, "name: p123}", "Burstable · Admitted · cpu.weight 100");
  assert.ok(await page.locator(".outline").isHidden());
});

test("a field says what it means here, by pointer and by key", async (t) => {
  const page = await withText(t, POD);
  await hinted(page, "cpu: 500m", "cpu.max 50000 100000");
  await page.keyboard.press("F1");
  await shows(page, ".meaning", /CPU limit of app is 0.5 CPUs.*cpu.max 50000 100000/);
  await page.keyboard.press("ArrowUp");
  await pointAt(page, "requests:");
  await shows(page, ".meaning", "What the scheduler sets aside");
});

test("completion knows the place, and Enter alone takes nothing", async (t) => {
  const page = await withText(t, POD);
  const offered = async (typed, ...labels) => {
    await page.keyboard.type(typed);
    await page
      .locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)", { hasText: labels[0] })
      .waitFor();
    assert.deepEqual(await page.locator(".cm-completionLabel").allTextContents(), labels);
  };
  await page.keyboard.press("Enter");
  await offered("me", "memory");
  await page.keyboard.press("Tab");
  await offered("2g", "2Gi", "2G");
  assert.deepEqual(await accessibilityFaults(page), []);
  await page.keyboard.press("Tab");
  await request(page, "120m", "2 GiB");

  await paste(page, "apiVersion: v1\nkind: LimitRange\nspec:\n  limits:\n  - { ");
  await offered("def", "default", "defaultRequest");
  await paste(
    page,
    "kind: Deployment\nspec:\n  template:\n    spec:\n      initContainers:\n      - name: a\n        ",
  );
  await offered("restartPolicy: A", "Always");
  await paste(
    page,
    "kind: List\nitems:\n- kind: Pod\n- spec:\n    x: 1\n  kind: Node\n  status:\n    capacity:\n      ",
  );
  await offered("p", "pods");
  await paste(page, "requests:\n  cpu: ");
  await offered("16", "16m");
  await page.keyboard.press("Enter");
  assert.match(await text(page), /cpu: 16\n/);
});

test("2GB is fixed at the squiggle, in the list and by key", async (t) => {
  const page = await withText(t, "requests:\n  memory: 2GB");
  await page.locator(".cm-lintRange-error").first().hover();
  await page.locator(".cm-diagnostic").getByRole("button", { name: "Write 2Gi" }).click();
  await request(page, "none", "2 GiB");
  await press(page, "Undo");
  await page.locator(".problems").getByRole("button", { name: "Write 2G", exact: true }).click();
  await request(page, "none", "2 GB");
  await paste(page, "requests: {cpu: 2 cores}");
  await shows(page, ".problems", "Write 2");
  await page.keyboard.press("ControlOrMeta+.");
  await request(page, "2", "none");
});

test("the slider stands at its amount, holds still, and skips no stop", async (t) => {
  const page = await withText(t, POD);
  await line(page, "cpu: 120m").dblclick({ delay: 100, position: { x: 290, y: 10 } });
  await page.keyboard.press("Tab");
  const slider = page.getByRole("slider", { name: "cpu" });
  const steps = [];
  for (const key of ["ArrowRight", "ArrowRight", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft"]) {
    await page.keyboard.press(key);
    steps.push(await page.locator(".slid").textContent());
  }
  assert.deepEqual(steps, ["150m", "200m", "150m", "120m", "100m", "75m"]);
  await request(page, "75m", "none");
  const [box, amount] = [await slider.boundingBox(), await page.locator(".slid").boundingBox()];
  assert.ok(Math.abs(box.y - amount.y) < 6 && box.x > amount.x + amount.width && box.x < amount.x + 100);
  await page.keyboard.press("End");
  await request(page, "64", "none");
  assert.ok(Math.abs((await slider.boundingBox()).x - box.x) < 2);

  await page.mouse.move(box.x + box.width - 6, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x - 10, box.y + 30, { steps: 5 });
  await page.mouse.up();
  await request(page, "10m", "none");
});

test("search replaces, and a folded block is still read", async (t) => {
  const page = await withText(t, POD);
  await page.keyboard.press("ControlOrMeta+f");
  await page.getByRole("textbox", { name: "Find" }).pressSequentially("120m");
  await page.getByRole("textbox", { name: "Replace" }).pressSequentially("130m");
  assert.deepEqual(await accessibilityFaults(page), []);
  await press(page, "replace all");
  await request(page, "130m", "none");
  await line(page, "containers:").click();
  await page.keyboard.press("Control+Shift+BracketLeft");
  await line(page, "cpu: 130m").waitFor({ state: "detached" });
  await request(page, "130m", "none");
  await page.locator(".cm-foldPlaceholder").click();
  await hinted(page, "cpu: 500m", "cpu.max 50000 100000");
});

test("the splitter moves by key and by pointer, within bounds", async (t) => {
  const page = await open(t, browser, site.url);
  const splitter = page.getByRole("separator", { name: "Width of the editor" });
  const width = async () => Math.round((await page.locator(".input").boundingBox()).width);
  await splitter.press("ArrowRight");
  assert.equal(await width(), 648);
  await splitter.hover();
  await page.mouse.down();
  await page.mouse.move(720, 400);
  assert.equal(await width(), 720);
  await page.mouse.move(5, 400);
  await page.mouse.up();
  assert.equal(await splitter.getAttribute("aria-valuenow"), "20");
  await splitter.press("Enter");
  assert.equal(await width(), 576);
});

for (const width of [360, 768]) {
  test(`at ${width} px, a click on a term brings its line on screen`, async (t) => {
    const page = await open(t, browser, site.url, { viewport: { width, height: 500 } });
    const term = page.locator(".output .ref:visible").last();
    await term.evaluate((it) => it.scrollIntoView({ block: "start" }));
    assert.ok((await page.locator(".cm-editor").boundingBox()).y < -100);
    await term.click();
    await page.keyboard.type(" #here");
    const typed = await line(page, "#here").boundingBox();
    const editor = await page.locator(".cm-scroller").boundingBox();
    assert.ok(typed.y >= Math.max(editor.y, 0) && typed.y + typed.height <= Math.min(editor.y + editor.height, 500));
  });
}

test("a read-only element explains, stores nothing, and offers no change", async (t) => {
  const body = `<script type="module" src="${site.url}embed.js"></script>
    <pod-calc readonly><pre>limits: {cpu: 500m}\n---\nlimits: {memory: 2GB}</pre></pod-calc>`;
  pages.set(
    "docs.html",
    `<!doctype html><html lang="en"><title>Docs</title><link rel="icon" href="data:,"><body>${body}`,
  );
  const page = await open(t, browser, `${host.url}docs.html`);
  await fullyLoaded(page);
  await line(page, "cpu: 500m").and(page.locator('[data-hint*="cpu.max 50000 100000"]')).click();
  await page.locator(".cm-lintRange-error").first().hover();
  await shows(page, ".cm-diagnostic", "not a Kubernetes quantity");
  assert.equal(await page.locator(".cm-diagnosticAction, .slider, .fix:visible").count(), 0);
  await press(page, "Hints");
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

test("the page answers without its second script, and the single file needs none", async (t) => {
  const prepare = (page) => page.route("**/extras.js*", (route) => route.abort());
  const page = await open(t, browser, site.url, { prepare, allowErrors: true });
  await paste(page, POD);
  await hinted(page, "cpu: 500m", "cpu.max 50000 100000");
  assert.deepEqual(await page.locator(".editor-controls button").allTextContents(), ["Hints"]);
  await fullyLoaded(await open(t, browser, pathToFileURL(join(DIST, "podcalc.html")).href));
});
