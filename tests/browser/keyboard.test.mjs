// The page without a pointer.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { documents, times } from "./bench/inputs.mjs";
import { fromExamples, launch, open, paste, pod, request, serve, shows } from "./harness.mjs";

const [site, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

const hasFocus = (locator) => locator.evaluate((element) => element.matches(":focus"));

/** Presses Tab until it gets there. Every stop on the way must show its focus, as the editor does with its caret. */
async function tabTo(page, target) {
  await page.locator(".output[aria-busy=false]").waitFor();
  for (let stops = 0; stops < 200; stops++) {
    if (await hasFocus(target)) return;
    await page.keyboard.press("Tab");
    const unmarked = await page.locator(".app :focus:not(.cm-content)").evaluateAll((all) => {
      const isMarked = (element) => element && getComputedStyle(element).outlineStyle !== "none";
      return all.filter((it) => !isMarked(it) && !isMarked(it.closest("label"))).map((it) => it.outerHTML);
    });
    assert.deepEqual(unmarked, []);
  }
  assert.fail(`Tab never reaches ${target}`);
}

async function activate(page, target) {
  await tabTo(page, target.first());
  await page.keyboard.press("Enter");
}

test("one pod: type, move through the tabs, go to a line, and share", async (t) => {
  const page = await open(t, browser, site.url);
  const editor = page.locator(".cm-content");
  await tabTo(page, editor);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("limits: {cpu: 500m, memory: 1Gi}");
  await request(page, "500m", "1 GiB");

  await tabTo(page, page.getByRole("tab", { name: "Breakdown" }));
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await shows(page, ".file summary", "cpu.max50000 100000");
  await activate(page, page.locator(".file summary:visible"));
  await page.locator(".file[open]").waitFor();
  await activate(page, page.locator(".results .ref:visible"));
  assert.ok(await hasFocus(editor));

  const share = page.getByRole("button", { name: "Share" });
  await activate(page, share);
  await page.getByRole("dialog").waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  assert.ok(await hasFocus(share));
});

test("a chart: choose it, open a workload, come back, and apply a fix", async (t) => {
  const page = await open(t, browser, site.url);
  await activate(page, page.getByRole("button", { name: "Examples" }));
  await activate(page, page.getByRole("button", { name: "Review a chart" }));
  await activate(page, page.locator(".workloads tbody button"));
  await activate(page, page.locator(".back"));
  await page.locator(".workloads").waitFor();
  await activate(page, page.locator(".notices button.fix:visible"));
  await shows(page, ".toast", "The text was changed.");
});

test("long lists go on at their first new item, and Back returns to the row", async (t) => {
  const page = await open(t, browser, site.url);
  const focused = (selector) => page.locator(`${selector}:focus`).waitFor();
  await paste(page, documents(times(80, (index) => pod(`app-${index}`, "100m"))));
  await page.getByRole("button", { name: "Show more (60 left)" }).press("Enter");
  await focused(".workloads tbody tr:nth-child(21)");
  await page.keyboard.press("Tab");
  for (const goBack of [() => page.keyboard.press("Enter"), () => page.goBack()]) {
    await page.keyboard.press("Enter");
    await focused(".back");
    await goBack();
    await focused(".workloads tbody tr:nth-child(21) button");
  }
  await page.locator(".suggestions > summary").press("Enter");
  await page.getByRole("button", { name: "Show more suggestions" }).press("Enter");
  await focused(".suggestions li:nth-child(21)");
});

test("a second Enter applies no second fix", async (t) => {
  const page = await open(t, browser, site.url);
  await fromExamples(page, "Review a chart");
  await page.locator(".notices button.fix:visible").first().press("Enter");
  await shows(page, ".toast", "The text was changed.");
  await page.locator(".output[aria-busy=false]").waitFor();
  assert.ok(await hasFocus(page.locator(".notices.problems")));
});

test("a lesson that is opened by keyboard has the focus", async (t) => {
  const page = await open(t, browser, site.url);
  await activate(page, page.getByRole("button", { name: "Learn" }));
  await activate(page, page.locator(".shelf a"));
  await page.locator(".output:focus .guide").waitFor();
});
