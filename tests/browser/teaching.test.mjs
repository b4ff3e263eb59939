// Lessons and myths, a teacher's own file of them, and presenter mode.

import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { accessibilityFaults, DIST, launch, open, paste, press, request, serve, shows } from "./harness.mjs";

const fromRepository = (path) => readFile(new URL(`../../${path}`, import.meta.url), "utf8");
const [, DOCUMENTED] = /```yaml\n(.*?)```/s.exec(await fromRepository("docs/lessons.md"));
const asListItem = (yaml) => `- ${yaml.trimEnd().replaceAll("\n", "\n  ")}\n`;
const BUILT_IN = (await readdir(new URL("../../web/lessons", import.meta.url))).filter((name) => /^\d/.test(name));
const builtIn = await Promise.all(BUILT_IN.sort().map((name) => fromRepository(`web/lessons/${name}`)));
const MYTH = { name: "mine", title: "A myth of mine", answer: "No.", manifest: "requests: {cpu: 7m}" };

const FILES = {
  "course/one.yaml": DOCUMENTED,
  "course/all.yaml": builtIn.map(asListItem).join("") + (await fromRepository("web/lessons/myths.yaml")),
  "course/myth.json": JSON.stringify([MYTH]),
  "course/syntax.yaml": "name: a\ntitle: b\nchoices: [\n",
  "course/field.yaml": asListItem(DOCUMENTED) + asListItem(DOCUMENTED.replace("question:", "qestion:")),
  "course/twice.yaml": asListItem(DOCUMENTED).repeat(2),
  "course/claim.yaml": DOCUMENTED.replace("{/workloads/0/requests/cpu = 2}", "{/workloads/0/requests/cpu = 3}"),
  "course/words.yaml": "Just some words.",
  "course/page.yaml": "<!doctype html><title>Home</title>",
};

const read = (file) => FILES[file] ?? readFile(join(DIST, file)).catch(() => null);
const [site, browser] = await Promise.all([serve(undefined, read), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

const PROJECTOR = { width: 1280, height: 720 };
const openLesson = (t, address, options) => open(t, browser, site.url + address, { ready: ".guide p", ...options });
const openList = (t, address, options) => open(t, browser, site.url + address, { ready: ".shelf", ...options });
const choose = (page, label) => press(page.locator(".guide .offers"), label);
const gone = (page, selector) => page.locator(selector).first().waitFor({ state: "hidden" });
const isDone = (page, words) => shows(page, ".task .done", words);

/** Types over the end of the first line that holds `text`. */
async function retype(page, text, replacement) {
  await page.locator(".cm-line", { hasText: text }).first().click();
  await page.keyboard.press("End");
  for (const _ of text) await page.keyboard.press("Shift+ArrowLeft");
  await page.keyboard.insertText(replacement);
}

/** Whether all of the element is on screen, and is what a click on its corners would hit. */
const isInView = (page, selector) =>
  page.locator(selector).evaluate((element) => {
    const { top, bottom, left, right } = element.getBoundingClientRect();
    const isOnTop = (x, y) => element.contains(element.getRootNode().elementFromPoint(x, y));
    return isOnTop(left + 10, top + 4) && isOnTop(right - 10, bottom - 4);
  });

test("a lesson's task can be done by pasting the whole text", async (t) => {
  const page = await open(t, browser, site.url);
  await page.goto(`${site.url}#lesson=units`);
  await choose(page, "Half a byte");
  await paste(page, "requests: {cpu: 500m, memory: 500Mi}");
  await shows(page, ".guide", "Done");
});

test("a lesson hides the answers until a guess, and leaves the draft alone", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, "requests: {cpu: 42m}");
  await request(page, "42m", "none");
  await press(page, /^(Learn|Lessons)$/);
  await page.getByRole("link", { name: "Sidecars" }).click();
  await shows(page, ".guide", "How much CPU does the pod request?");
  assert.match(page.url(), /#lesson=sidecars$/);
  assert.equal(await page.locator(".card").count(), 0);
  await choose(page, "600m");
  await shows(page, ".guide", /✗ 600m✓ 700m.*Not quite\..*requests 700m/);
  await request(page, "700m", "none");
  await press(page, "Make the change");
  await request(page, "500m", "none");
  await page.locator(".link-bar button").click();
  await request(page, "42m", "none");
});

test("a task is done by any edit that gives the right report, and by no other", async (t) => {
  const page = await openLesson(t, "#lesson=allocatable");
  await choose(page, "Yes");
  await retype(page, "3Gi }", "3000Mi }");
  await shows(page, ".task", "Not there yet");
  await retype(page, "3000Mi }", "2Gi }");
  await isDone(page, /2Gi.*2972Mi/);
  await retype(page, "2Gi }", "4Gi }");
  await shows(page, ".task", "Not there yet");
});

test("a task is not done by breaking the pod that is in the way", async (t) => {
  const page = await openLesson(t, "#lesson=scheduling");
  await choose(page, "Yes");
  await retype(page, "3600m }", "1 }");
  await isDone(page, "node-a");
  await retype(page, "cpu: 1 }", "cpu: [ }");
  await shows(page, ".task", "Not there yet");
});

for (const [way, leaveAndReturn] of Object.entries({
  async Back(page) {
    await page.getByRole("link", { name: "Next lesson" }).click();
    await shows(page, ".guide h2", "overhead");
    await page.goBack();
  },
  "a reload": (page) => page.reload(),
  async "its link in the list"(page) {
    await press(page, "All lessons");
    await page.getByRole("link", { name: "Sidecars" }).click();
  },
})) {
  test(`a lesson starts again after ${way}, and the visitor's edits are kept`, async (t) => {
    const page = await openLesson(t, "#lesson=sidecars");
    await choose(page, "500m");
    await retype(page, "restartPolicy: Always", "# my edit");
    await isDone(page, "500m");
    await leaveAndReturn(page);
    await shows(page, ".cm-content", "restartPolicy: Always");
    assert.equal(await page.locator(".card").count(), 0);
    await choose(page, "700m");
    await shows(page, ".explanation", "Correct.");
    await request(page, "700m", "none");
    assert.match(await page.evaluate(() => localStorage.getItem("podcalc.replaced")), /# my edit/);
  });
}

test("about a dozen myths are listed, and the link of one that is not still opens", async (t) => {
  const page = await openList(t, "#myths");
  const links = await page.locator(".shelf li a").evaluateAll((links) => links.map((link) => link.hash));
  assert.ok(links.length >= 10 && links.length <= 14, String(links));
  assert.ok(!links.includes("#lesson=shares-round"));
  await page.getByRole("link", { name: "BestEffort pods are always evicted first" }).click();
  await shows(page, ".guide", "default/cache is evicted first");
  await page.goto(`${site.url}#lesson=shares-round`);
  await shows(page, ".guide", "cpu.shares holds 102");
  await shows(page, ".results", /cpu\.shares\s*102/);
});

test("an unknown lesson is reported", async (t) => {
  await shows(await openList(t, "#lesson=nothing"), "[role=alert]", "no lesson");
});

test("the manual's lesson loads from a URL, and the built-in ones still open beside it", async (t) => {
  const page = await openList(t, "?lessons=course/one.yaml");
  assert.deepEqual(await page.locator(".shelf li a").allTextContents(), ["A limit alone"]);
  await page.locator(".shelf li a").click();
  await shows(page, ".guide h2", "1 of 1");
  await page.reload();
  await choose(page, "2 CPUs");
  await shows(page, ".explanation", "Correct.");
  await press(page, "Make the change");
  await isDone(page, "1 CPU");
  assert.equal(await page.getByRole("alert").count(), 0);
  await page.goto(`${site.url}?lessons=course/one.yaml#lesson=sidecars`);
  await shows(page, ".guide h2", "Sidecars");
  await page.locator(".link-bar button").click();
  await gone(page, ".guide");
  assert.equal(page.url(), `${site.url}?lessons=course/one.yaml`);
});

test("a file may be JSON, or a list of lessons and myths like the built-in ones", async (t) => {
  await request(await openLesson(t, "?lessons=course/myth.json#lesson=mine"), "7m", "none");
  const page = await openList(t, "?lessons=course/all.yaml");
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.equal(await page.locator(".shelf li").count(), BUILT_IN.length);
  await page.goto(`${site.url}?lessons=course/all.yaml#lesson=evicted-by-ratio`);
  await shows(page, ".guide", "default/cache, at 110%");
});

for (const [file, message] of Object.entries({
  missing: /course\/missing\.yaml.*404/,
  syntax: /course\/syntax\.yaml.*Line [34]: \w/,
  field: /Lesson 2.*unknown field `qestion`/,
  twice: /Lesson 2.*also named lone-limit/,
  words: /one lesson, or a list/,
  page: /web page, not YAML/,
})) {
  test(`a file of lessons says what is wrong with it: ${file}`, async (t) => {
    // The browser logs a 404.
    const page = await openList(t, `?lessons=course/${file}.yaml`, { allowErrors: file === "missing" });
    await shows(page, "[role=alert]", message);
    await page.getByRole("link", { name: "Sidecars" }).click();
    await choose(page, "700m");
    await request(page, "700m", "none");
  });
}

test("a claim that the report does not bear out is shown to the lesson's author", async (t) => {
  const page = await openLesson(t, "?lessons=course/claim.yaml#lesson=lone-limit");
  await shows(page, ".guide [role=alert]", /"3" at \/workloads\/0\/requests\/cpu.*"2"/);
});

test("a file on another origin is not asked for, even without a Content-Security-Policy", async (t) => {
  const asked = [];
  const other = await serve({ "Access-Control-Allow-Origin": "*" }, (file) => asked.push(file) && DOCUMENTED);
  const lax = await serve({});
  t.after(() => Promise.all([other.close(), lax.close()]));
  const page = await open(t, browser, `${lax.url}?lessons=${other.url}one.yaml`, { ready: ".shelf" });
  await shows(page, "[role=alert]", "same site");
  assert.deepEqual(asked, []);
});

test("presenter mode has a way in and two ways out, larger type, and outlasts a reload", async (t) => {
  const page = await openLesson(t, "#lesson=qos", { viewport: PROJECTOR });
  const heights = () =>
    Promise.all(
      [".guide h2 span", ".cm-line span"].map(async (it) => (await page.locator(it).first().boundingBox()).height),
    );
  const usual = await heights();
  await page.keyboard.press("PageDown");
  await press(page, "Present");
  await page.locator(".app.presenting .presenter .next:focus").waitFor();
  assert.equal(await page.locator(".card").count(), 0);
  for (const [index, height] of (await heights()).entries()) assert.ok(height >= usual[index] * 1.15, `${height}`);
  await page.reload();
  await press(page, "Exit presenter mode");
  await gone(page, ".presenting");
  assert.equal(page.url(), `${site.url}#lesson=qos`);
  await press(page, "Present");
  await page.locator(".presenting").waitFor();
  await page.keyboard.press("Escape");
  await gone(page, ".presenting");
});

test("PageUp steps back through a lesson and on to the one before, also from the editor", async (t) => {
  const page = await openLesson(t, "?present#lesson=sidecars", { viewport: PROJECTOR });
  await page.locator(".cm-content").focus();
  for (const _ of ["answer", "task", "solution"]) await page.keyboard.press("PageDown");
  await request(page, "500m", "none");
  await page.keyboard.press("PageUp");
  await request(page, "700m", "none");
  await gone(page, ".task .done");
  await page.keyboard.press("PageUp");
  await page.locator(".explanation").waitFor();
  await page.keyboard.press("PageUp");
  await gone(page, ".card");
  await page.keyboard.press("PageUp");
  await shows(page, ".presenting .guide h2", "Init containers");
});

test("PageDown steps through every lesson, with the guide and the answer in view at 1280 x 720", async (t) => {
  const page = await openList(t, "?present#lessons", { viewport: PROJECTOR });
  for (let number = 1; number <= BUILT_IN.length; number++) {
    await page.keyboard.press("PageDown");
    await shows(page, ".guide h2", `Lesson ${number} of ${BUILT_IN.length}`);
    await page.locator(".question").waitFor();
    for (const step of [".explanation", ".task button", ".task .done"]) {
      await page.keyboard.press("PageDown");
      await page.locator(`.guide ${step}`).waitFor();
      await page.locator(".output[aria-busy=false] .results > *").first().waitFor();
      assert.ok(await isInView(page, ".guide"), `${number}: the guide with ${step}`);
      const hasCards = (await page.locator(".cards").count()) > 0;
      assert.ok(!hasCards || (await isInView(page, ".cards")), `${number}: the cards with ${step}`);
    }
    assert.equal(await page.getByRole("alert").count(), 0);
  }
  assert.ok(await page.locator(".presenter .next").isDisabled());
});

test("the cards stay in view while a presenter scrolls, and the next step brings the guide back", async (t) => {
  const page = await openLesson(t, "?present#lesson=cgroups", { viewport: PROJECTOR });
  await page.keyboard.press("PageDown");
  await page.locator(".cards").waitFor();
  await page.locator(".output").evaluate((pane) => pane.scrollTo(0, pane.scrollHeight));
  assert.deepEqual([await isInView(page, ".guide"), await isInView(page, ".cards")], [false, true]);
  await page.keyboard.press("PageDown");
  await page.locator(".task").waitFor();
  assert.ok(await isInView(page, ".guide"));
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in presenter mode, ${colorScheme}`, async (t) => {
    const page = await openList(t, "?present#lessons", { viewport: PROJECTOR, colorScheme });
    for (const next of [".question", ".explanation", ".task", ".task .done"]) {
      assert.deepEqual(await accessibilityFaults(page), []);
      await page.keyboard.press("PageDown");
      await page.locator(next).waitFor();
    }
    assert.deepEqual(await accessibilityFaults(page), []);
  });
}
