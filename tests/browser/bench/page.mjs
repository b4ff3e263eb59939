// Times the built page in Chromium.

import { firstFetch, launch, open, paste, serve, shows } from "../harness.mjs";
import { percentile, print, round } from "./figures.mjs";
import { deployments, documents, nodes, pods } from "./inputs.mjs";

const FRAME = 1000 / 60;

/** From the key's own time stamp to the end of the frames that first show it, and a changed answer. */
function watchKeystrokes(results) {
  const nextPaint = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(performance.now());
      requestAnimationFrame(() => port2.postMessage(null));
    });
  const nextChange = (target) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => resolve(observer.disconnect()));
      observer.observe(target, { subtree: true, childList: true, characterData: true });
    });
  const targets = [results.getRootNode().querySelector(".cm-content"), results];
  const watch = ({ timeStamp }) => {
    window.painted = Promise.all(targets.map(async (target) => (await nextChange(target).then(nextPaint)) - timeStamp));
  };
  addEventListener("keydown", watch, { capture: true });
}

/** Types and deletes a digit in the first CPU request. */
async function keystrokes(page, text, shown) {
  await paste(page, text);
  await shows(page, ".results", shown);
  await page.keyboard.press("ControlOrMeta+Home");
  await page.locator(".cm-line", { hasText: "cpu: 100m" }).first().click();
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  await page.locator(".results").evaluate(watchKeystrokes);
  const samples = [];
  for (let stroke = 0; stroke < 110; stroke++) {
    await page.waitForTimeout(100);
    await page.keyboard.press(stroke % 2 ? "Backspace" : "5");
    samples.push(await page.evaluate(() => window.painted));
  }
  const [letter, answer] = [0, 1].map((which) =>
    percentile(
      samples.slice(10).map((pair) => pair[which]),
      0.95,
    ),
  );
  return { answer, figure: `${round(answer)} ms, where the typed digit itself takes ${round(letter)} ms` };
}

/** Tasks from the end of the paste's own, which is the editor's, until the draft is stored. */
async function largePaste(page, text) {
  const results = await page.locator(".results").elementHandle();
  await results.evaluate((results) => {
    window.tasks = [];
    new PerformanceObserver((list) => window.tasks.push(...list.getEntries())).observe({ type: "longtask" });
    results.getRootNode().addEventListener("paste", () => (window.pastedAt = performance.now()), { capture: true });
  });
  await paste(page, text);
  // A locator would search the page again and again, in tasks of its own.
  await page.waitForFunction((results) => results.textContent.includes("app-0"), results);
  const answered = await page.evaluate(() => performance.now() - window.pastedAt);
  await page.waitForTimeout(3000);
  const after = await page.evaluate(() =>
    window.tasks.filter((task) => task.startTime > window.pastedAt).map((task) => task.duration),
  );
  return { answered, longest: Math.max(0, ...after) };
}

export async function run() {
  const [site, browser] = await Promise.all([serve(), launch()]);
  const inNewPage = async (measure) => {
    let close;
    const result = await measure(await open({ after: (end) => (close = end) }, browser, site.url));
    await close();
    return result;
  };
  const kB = (await firstFetch(browser)) / 1000;
  print("Fetched before the first answer", `${round(kB)} kB gzip`, "600 kB", kB <= 600);

  const one = await inNewPage((page) => keystrokes(page, documents(pods(1), nodes(1)), "app-0"));
  print("Keystroke to paint, one pod, p95", one.figure, "two frames, 33 ms", one.answer <= 2 * FRAME);
  const many = await inNewPage((page) => keystrokes(page, documents(deployments(200, 3), nodes(20)), "app-0"));
  print("Keystroke to paint, 200 workloads, p95", many.figure, "50 ms", many.answer <= 50);

  const { answered, longest } = await inNewPage((page) => largePaste(page, documents(nodes(500), pods(5000))));
  const task = longest ? `${round(longest)} ms` : "under 50 ms";
  print(
    "500 nodes and 5,000 pods to place",
    `answered in ${round(answered)} ms, longest task ${task}`,
    "100 ms",
    longest <= 100,
  );
  await browser.close();
  site.close();
}
