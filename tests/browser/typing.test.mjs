// Which engine answers a keystroke: the worker, or the one on the main thread. Their clocks are set by the tests.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { example, fullyLoaded, launch, open, paste, request, serve, shows, tab } from "./harness.mjs";

const [site, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

const FRAGMENT = "limits:\n  memory: 1Gi\n  cpu: 1";

/** Every answer seems to take `window.answerMs`, in either engine. */
function setClocks() {
  Object.assign(window, { answerMs: 1, sentToWorker: 0, repliesDue: 0 });
  let now = 0;
  performance.now = () => {
    now += window.answerMs;
    return now;
  };
  const send = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    const deliver = this.onmessage;
    window.sentToWorker++;
    window.repliesDue++;
    this.onmessage = ({ data }) => {
      window.repliesDue--;
      deliver({ data: message.task ? { ...data, milliseconds: window.answerMs } : data });
    };
    send.call(this, message);
  };
}

async function openWith(t, text) {
  const page = await open(t, browser, site.url, { prepare: (page) => page.addInitScript(setClocks) });
  await fullyLoaded(page);
  await paste(page, text);
  await workerIsIdle(page);
  return page;
}

const workerIsIdle = (page) => page.waitForFunction(() => window.repliesDue === 0);
const answersTake = (page, milliseconds) => page.evaluate((value) => (window.answerMs = value), milliseconds);

/** Types a key, and gives whether the worker was asked anything. */
async function reachesWorker(page, key) {
  await page.evaluate(() => (window.sentToWorker = 0));
  await page.keyboard.press(key);
  await workerIsIdle(page);
  return page.evaluate(() => window.sentToWorker > 0);
}

/** Types blanks at the end, until the main thread's engine has started and answers them. */
async function typeUntilSameFrame(page) {
  for (let keys = 0; await reachesWorker(page, "Space"); keys++) assert.ok(keys < 100, "only the worker answers");
}

test("a quick keystroke gets its answer and its hints without the worker, which later catches up", async (t) => {
  const page = await openWith(t, `${FRAGMENT} #`);
  await typeUntilSameFrame(page);
  await page.keyboard.press("Home");
  for (const _ of "cpu: 1") await page.keyboard.press("ArrowRight");
  assert.equal(await reachesWorker(page, "2"), false);
  await request(page, "12", "1 GiB");
  await page.locator('.cm-line[data-hint*="1200000"]').waitFor();
  await tab(page, "Cluster");
  await tab(page, "Pod");
  await request(page, "12", "1 GiB");
});

test("keystrokes go back to the worker once the answers are slow, and a paste always does", async (t) => {
  const page = await openWith(t, `${FRAGMENT} #`);
  await typeUntilSameFrame(page);
  await page.evaluate(() => (window.sentToWorker = 0));
  await paste(page, await example("qos"));
  assert.ok(await page.evaluate(() => window.sentToWorker > 0));

  await typeUntilSameFrame(page);
  await answersTake(page, 30);
  const reached = [];
  for (let keys = 0; keys < 5; keys++) reached.push(await reachesWorker(page, "Space"));
  assert.deepEqual(reached, [false, false, false, true, true]);
});

test("a slow keystroke goes to the worker once, and before the editor has drawn it", async (t) => {
  const page = await openWith(t, FRAGMENT);
  await answersTake(page, 30);
  // The first answer names the open workload, so the first keystroke asks another question.
  await page.keyboard.press("2");
  await request(page, "12", "1 GiB");
  await page.locator(".cm-line[data-hint]").first().waitFor();
  await workerIsIdle(page);
  await page.locator(".cm-content").evaluate((content) => {
    window.drawnWhenAsked = [];
    const send = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (message.task.name === "view") window.drawnWhenAsked.push(content.lastChild.textContent);
      send.call(this, message);
    };
  });
  await page.keyboard.press("Backspace");
  await request(page, "1", "1 GiB");
  assert.deepEqual(await page.evaluate(() => window.drawnWhenAsked), ["  cpu: 12"]);
});

test("a keystroke that changes what the page asks gets the answer to the new question", async (t) => {
  const pod = (name) => `kind: Pod\napiVersion: v1\nspec: {containers: [{name: app}]}\nmetadata:\n  name: ${name}`;
  const page = await openWith(t, `${pod("other")}\n---\n${pod("web")}`);
  await answersTake(page, 30);
  await page.locator(".workloads").getByRole("button", { name: "web" }).click();
  await page.locator(".cm-content").press("ControlOrMeta+End");
  for (const name of ["weba", "webab", "webabc"]) {
    await page.keyboard.press(name.at(-1));
    await shows(page, "h2", `Pod ${name}`);
  }
});

test("a text that was slow stays with the worker while a typo makes it quick", async (t) => {
  const page = await openWith(t, await example("qos"));
  await typeUntilSameFrame(page);
  await answersTake(page, 1000);
  await paste(page, `${FRAGMENT} #`);
  await workerIsIdle(page);
  await answersTake(page, 1);
  for (let keys = 0; keys < 5; keys++) assert.equal(await reachesWorker(page, "Space"), true);
});

test("the main thread is stalled at most once in a visit", async (t) => {
  const page = await openWith(t, `${FRAGMENT} #`);
  await typeUntilSameFrame(page);
  await answersTake(page, 1000);
  await reachesWorker(page, "Space");
  await answersTake(page, 1);
  await paste(page, await example("qos"));
  await workerIsIdle(page);
  for (let keys = 0; keys < 5; keys++) assert.equal(await reachesWorker(page, "Space"), true);
});

test("a text that needs the list of instance types keeps its answer while it is typed in", async (t) => {
  const page = await openWith(t, `${FRAGMENT} #`);
  await typeUntilSameFrame(page);
  await paste(page, `${await example("pools")}#`);
  await tab(page, "Capacity");
  await shows(page, ".results", "$");
  const before = await page.locator(".results").textContent();
  await page.locator(".cm-content").press("ControlOrMeta+End");
  for (let keys = 0; keys < 5; keys++) {
    await reachesWorker(page, "Space");
    assert.equal(await page.locator(".results").textContent(), before);
  }
});
