import { after, test } from "node:test";
import { launch, open, serve, shows } from "./harness.mjs";

const [site, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

test("an opened UTF-16 file without a byte order mark is refused, with the cause", async (t) => {
  const page = await open(t, browser, site.url);
  const buffer = Buffer.from("limits: {cpu: 1}\n", "utf16le");
  await page.getByLabel("Open").setInputFiles({ name: "pod.yaml", mimeType: "text/yaml", buffer });
  await shows(page, ".toast", "UTF-16 without a byte order mark");
});
