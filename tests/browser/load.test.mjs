// The simulations, the sliders and the lessons.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { example, launch, more, open, paste, press, request, serve, share, shows } from "./harness.mjs";

const [site, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

test("a simulation follows its slider, and a link carries it", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, "limits: {cpu: 100m}");
  await more(page, "CPU under load");
  await shows(page, ".outcome", "25 ms of CPU time takes 205 ms");
  await page.getByRole("slider", { name: "Threads" }).press("ArrowRight");
  await shows(page, ".outcome", "25 ms of CPU time takes 202.5 ms");
  await shows(await open(t, browser, await share(page)), ".outcome", "25 ms of CPU time takes 202.5 ms");
});

test("the slider of an amount edits the text", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, '{"requests": {"cpu": 1}}');
  await page.getByRole("slider", { name: "cpu" }).press("ArrowLeft");
  await request(page, "750m", "none");
  await shows(page, ".cm-line", '{"requests": {"cpu": "750m"}}');
});

test("right-sizing is written with one click", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, await example("autoscaling"));
  await request(page, "500m", "512 MiB");
  await more(page, "Right-sizing");
  await press(page, "Write these amounts");
  await request(page, "310m", "195 MiB");
});

test("a lesson hides the answers until a guess, and leaves the draft alone", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, "requests: {cpu: 42m}");
  await request(page, "42m", "none");
  await press(page, "Lessons");
  await page.getByRole("link", { name: "Sidecars" }).click();
  await shows(page, ".guide", "How much CPU does the pod request?");
  assert.match(page.url(), /#lesson=sidecars$/);
  assert.equal(await page.locator(".card").count(), 0);
  await press(page, "600m");
  await shows(page, ".guide", /Not so\..*migrate: 700m/);
  await request(page, "700m", "none");
  await press(page, "Make the change");
  await request(page, "500m", "none");
  await press(page, "Leave it");
  await request(page, "42m", "none");
});

test("a myth opens its counter-example", async (t) => {
  const page = await open(t, browser, `${site.url}#myths`, { ready: ".shelf" });
  await page.locator("li", { hasText: "CPU shares are rounded up" }).getByRole("link").click();
  await shows(page, ".guide", "cpu.shares holds 102");
  await shows(page, ".own .file summary", "cpu.shares102");
});

test("an unknown lesson is reported", async (t) => {
  await shows(await open(t, browser, `${site.url}#lesson=nothing`, { ready: ".shelf" }), "[role=alert]", "lesson");
});
