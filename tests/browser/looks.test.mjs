// Every view of every example, wide and narrow, light and dark.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { accessibilityFaults, launch, open, serve } from "./harness.mjs";

const [site, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

async function faults(page) {
  const overflow = await page.locator(".output").evaluate((output) => output.scrollWidth - output.clientWidth);
  return [...(await accessibilityFaults(page)), ...(overflow > 0 ? [`${overflow}px too wide`] : [])];
}

for (const [width, colorScheme] of [
  [1440, "light"],
  [360, "dark"],
]) {
  test(`no view is too wide or has a serious accessibility fault at ${width}px, ${colorScheme}`, async (t) => {
    const page = await open(t, browser, site.url, { viewport: { width, height: 900 }, colorScheme });
    const examples = page.getByLabel("Examples");
    for (const label of (await examples.locator("option").allTextContents()).slice(1).reverse()) {
      const before = await page.locator(".results").textContent();
      await examples.selectOption({ label });
      await page.locator(".results").filter({ hasNotText: before }).waitFor();
      assert.deepEqual(await faults(page), [], label);
      for (const tab of await page.getByRole("tab").all()) {
        await tab.click();
        assert.deepEqual(await faults(page), [], `${label}: ${await tab.textContent()}`);
      }
    }
  });
}
