// The main job in Firefox. Playwright drives only a Firefox of its own, so this uses Puppeteer.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { example, serve } from "./harness.mjs";

const [site, browser] = await Promise.all([
  serve(),
  puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX }),
]);
after(() => Promise.all([site.close(), browser.close()]));

/** Waits for something in the app that `selector` matches and that holds `text`. */
function find(page, selector, text = "") {
  const search = (selector, text) => {
    const app = [...document.querySelectorAll("body *")].find((element) => element.shadowRoot)?.shadowRoot;
    return [...(app?.querySelectorAll(selector) ?? [])].find((element) => element.textContent.includes(text));
  };
  return page.waitForFunction(search, { polling: 50 }, selector, text);
}

const click = async (...target) => (await find(...target)).click();

test("in Firefox, a pod gets its four answers, which follow an edit, a reload and a link", async () => {
  const errors = [];
  const visit = async (url) => {
    const page = await browser.newPage();
    page.on("pageerror", (error) => errors.push(error));
    await page.setViewport({ width: 1440, height: 900 });
    await page.goto(url);
    await find(page, ".card");
    return page;
  };
  const page = await visit(site.url);
  await click(page, "button", "Clear");
  await click(page, ".cm-content");
  await page.keyboard.type("limits: {cpu: 500m, memory: 1Gi}");
  await find(page, ".card", "RequestCPU500mMemory1 GiB");
  await find(page, ".card", "Guaranteed");
  await click(page, "[role=tab]", "Cgroups");
  await find(page, ".file summary", "cpu.max50000 100000");

  await page.reload();
  await find(page, ".card", "RequestCPU500mMemory1 GiB");
  await click(page, "button", "Share");
  const link = await (await find(page, "dialog code", "#v1=")).evaluate((code) => code.textContent);
  const linked = await visit(link);
  await find(linked, ".link-bar", "This came from a link");
  await find(linked, ".card", "RequestCPU500mMemory1 GiB");

  const withNode = await visit(`${site.url}#yaml=${encodeURIComponent(await example("overhead"))}`);
  await click(withNode, "[role=tab]", "Node fit");
  await find(withNode, ".fall", "Allocatable");
  assert.deepEqual(errors, []);
});
