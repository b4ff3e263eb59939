// The simulations and the sliders.

import { after, test } from "node:test";
import { example, launch, open, paste, press, request, serve, share, shows, tab } from "./harness.mjs";

const [site, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

test("a simulation follows its slider, and a link carries it", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, "limits: {cpu: 100m}");
  await tab(page, "CPU under load");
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
  await tab(page, "Right-sizing");
  await press(page, "Write these amounts");
  await request(page, "310m", "195 MiB");
});
