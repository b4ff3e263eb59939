// The visitor's text outlasts other tabs, examples, links, lessons and storage that refuses it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  accessibilityFaults,
  chooseCgroupVersion,
  fillLocalStorage,
  fixture,
  fromExamples,
  launch,
  open,
  paste,
  pod,
  press,
  releaseIs,
  request,
  serve,
  shows,
  tab,
} from "./harness.mjs";

const [site, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

const linkTo = (text) => `${site.url}#yaml=${encodeURIComponent(text)}`;
const showsPod = (page, name) => shows(page, "h2", `Pod ${name}`);
const stored = (page, area) => page.evaluate((area) => JSON.stringify({ ...window[area] }), area);
const storesDraft = (page, part) =>
  page.waitForFunction((part) => localStorage.getItem("podcalc.draft")?.includes(part), part);

async function write(page, name) {
  await paste(page, pod(name, "100m"));
  await showsPod(page, name);
  await storesDraft(page, name);
}

async function newTab(page, url = site.url) {
  const other = await page.context().newPage();
  await other.goto(url);
  await other.locator(".results > *").first().waitFor();
  return other;
}

async function earlierTexts(page) {
  await press(page, "Examples");
  const items = await page.getByRole("group", { name: "Your earlier texts" }).getByRole("button").allTextContents();
  await page.keyboard.press("Escape");
  return items.map((item) => item.split(" ")[0]);
}

const blockStorage = (page) =>
  page.addInitScript(() => {
    const forbid = () => {
      throw new DOMException("forbidden", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get: forbid });
  });

const TOO_LARGE_TO_STORE = `# ${"x".repeat(100)}\n`.repeat(55_000);

/** Whether the page would have the browser ask before a reload or the closing of its tab. */
const asksBeforeLeaving = (page) =>
  page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

async function editLink(page, name, padding = "") {
  await page.goto(linkTo(pod("linked", 1)));
  await showsPod(page, "linked");
  await paste(page, pod(name, 1) + padding);
  await showsPod(page, name);
}

test("each tab keeps its own text through a reload, and a new tab opens on the latest", async (t) => {
  const first = await open(t, browser, site.url);
  await write(first, "alpha");
  const [second, idle] = [await newTab(first), await newTab(first)];
  await showsPod(second, "alpha");
  await write(second, "beta");
  for (const page of [first, idle]) {
    await page.reload();
    await showsPod(page, "alpha");
  }
  const third = await newTab(first);
  await showsPod(third, "beta");
  assert.deepEqual(await earlierTexts(third), ["alpha"]);
});

test("a duplicated tab goes its own way, and tabs that take turns do not fill the list", async (t) => {
  const page = await open(t, browser, site.url);
  await write(page, "alpha");
  // A window that a page opens starts with a copy of its sessionStorage, as a duplicated tab does.
  const [twin] = await Promise.all([page.waitForEvent("popup"), page.evaluate(() => void window.open(location.href))]);
  await showsPod(twin, "alpha");
  for (const turn of [1, 2, 3]) {
    await write(twin, `twin${turn}`);
    await write(page, `first${turn}`);
  }
  await twin.reload();
  await showsPod(twin, "twin3");
  assert.deepEqual(await earlierTexts(twin), ["twin3", "first2"]);
});

test("keeping a link as the draft costs neither this tab nor another its text", async (t) => {
  const page = await open(t, browser, site.url);
  await write(page, "alpha");
  const other = await newTab(page);
  await write(other, "beta");
  await page.goto(linkTo(pod("linked", 1)));
  await page.getByRole("button", { name: "Replace my draft" }).dblclick();
  await page.locator(".link-bar").waitFor({ state: "detached" });
  await showsPod(page, "linked");
  assert.deepEqual(await earlierTexts(page), ["alpha", "beta"]);
  await other.reload();
  await showsPod(other, "beta");
});

test("after two examples Undo still gives the text back, and so does the menu after a reload", async (t) => {
  const page = await open(t, browser, site.url);
  assert.deepEqual(await earlierTexts(page), []);
  await paste(page, pod("mine", "100m"));
  await fromExamples(page, "Sidecars, in order");
  await fromExamples(page, "Review a chart");
  await page.locator(".workloads").waitFor();
  await page.getByRole("button", { name: "Undo" }).dblclick();
  await showsPod(page, "mine");

  await fromExamples(page, "Sidecars, in order");
  await shows(page, ".toast", "You can get yours back later too");
  assert.equal(await asksBeforeLeaving(page), false);
  await page.reload();
  assert.deepEqual(await earlierTexts(page), ["mine"]);
  await press(page, "Examples");
  assert.deepEqual(await accessibilityFaults(page), []);
  await press(page, /^mine 1 line/);
  await showsPod(page, "mine");
});

test("keys on the closed Examples menu leave the text alone", async (t) => {
  const page = await open(t, browser, site.url);
  await write(page, "mine");
  await page.getByRole("button", { name: "Examples" }).focus();
  for (const key of ["ArrowDown", "ArrowRight", "End", "ArrowUp", "S"]) await page.keyboard.press(key);
  assert.equal(await page.locator(".cm-content").textContent(), pod("mine", "100m").trim());
});

test("Clear removes the text and the list from storage, and can be undone until the tab closes", async (t) => {
  const page = await open(t, browser, site.url);
  await write(page, "older");
  await fromExamples(page, "Sidecars, in order");
  await write(page, "newer");
  await page.getByRole("button", { name: "Clear", exact: true }).dblclick();
  await press(page, "Clear");
  await shows(page, ".toast", "Your text was cleared, and so was the list of 1 earlier text under Examples.Undo");
  assert.equal(await stored(page, "localStorage"), "{}");
  const other = await newTab(page);
  assert.deepEqual(await earlierTexts(other), []);
  assert.doesNotMatch(await stored(other, "sessionStorage"), /older|newer/);

  await page.reload();
  await shows(page, ".toast", "the list of 1 earlier text");
  await press(page, "Undo");
  await showsPod(page, "newer");
  assert.deepEqual(await earlierTexts(page), ["older"]);

  await press(page, "Clear");
  await write(page, "newest");
  await fromExamples(page, "Bring back what Clear removed");
  await showsPod(page, "newer");
  assert.deepEqual(await earlierTexts(page), ["newest", "older"]);
});

test("Clear leaves another tab's draft alone", async (t) => {
  const page = await open(t, browser, site.url);
  await write(page, "alpha");
  await write(await newTab(page), "beta");
  await press(page, "Clear");
  await shows(page, ".empty", "Paste a pod");
  assert.doesNotMatch(await stored(page, "localStorage"), /alpha/);
  await showsPod(await newTab(page), "beta");
});

test("Clear says so when only the list goes", async (t) => {
  const page = await open(t, browser, site.url);
  await write(page, "mine");
  await fromExamples(page, "Sidecars, in order");
  await press(page, "Clear");
  await shows(page, ".toast", /^Your list of 1 earlier text under Examples was cleared\.Undo/);
});

test("Clear on a link or a lesson removes that text alone, and leaves the visitor's draft and list", async (t) => {
  const page = await open(t, browser, site.url);
  await write(page, "older");
  await fromExamples(page, "Sidecars, in order");
  await write(page, "mine");
  const before = await stored(page, "localStorage");
  await editLink(page, "edited");
  await page.reload();
  await press(page, "Clear");
  await shows(page, ".toast", "This text was cleared. Your draft and your earlier texts are untouched.");
  assert.equal(await stored(page, "localStorage"), before);
  await press(page, "Undo");
  await showsPod(page, "edited");

  await page.goto(`${site.url}#lesson=sidecars`);
  await page.locator(".guide").waitFor();
  await press(page, "Clear");
  await shows(page, ".empty", "Paste a pod");
  assert.deepEqual(await earlierTexts(page), ["edited", "older"]);
});

for (const [way, leave] of [
  ["closing the tab", (page) => Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })])],
  ["going to the bare address", (page) => page.goto(site.url)],
]) {
  test(`edits to a link outlast ${way}, as one earlier text`, async (t) => {
    const page = await open(t, browser, site.url);
    await write(page, "mine");
    const other = await newTab(page);
    await editLink(other, "first-edit");
    await other.waitForFunction(() => localStorage.getItem("podcalc.replaced")?.includes("first-edit"));
    assert.deepEqual(await earlierTexts(other), []);
    assert.equal(await asksBeforeLeaving(other), false);
    await paste(other, pod("last-edit", 1));
    await leave(other);
    await page.waitForFunction(() => localStorage.getItem("podcalc.replaced").includes("last-edit"));
    assert.deepEqual(await earlierTexts(page), ["last-edit"]);
    await showsPod(await newTab(page), "mine");
  });
}

test("an unedited link, edits that became the draft and a lesson's own change stay off the list", async (t) => {
  const page = await open(t, browser, linkTo(pod("unedited", 1)));
  await chooseCgroupVersion(page, "cgroup v1");
  await editLink(page, "kept");
  await press(page, "Keep it as my draft");
  await page.locator(".link-bar").waitFor({ state: "detached" });
  await page.goto(`${site.url}#lesson=sidecars`);
  await page.locator(".guide .offers button").first().click();
  await press(page, "Make the change");
  await press(page, "Leave it");
  await showsPod(page, "kept");
  assert.deepEqual(await earlierTexts(page), []);
});

test("edits to a link outlast an immediate Back or reload, and a link that takes their place", async (t) => {
  const page = await open(t, browser, site.url);
  await write(page, "mine");
  await page.goto(linkTo(pod("linked", 1)));
  await showsPod(page, "linked");
  await paste(page, pod("first-edit", 1));
  await page.goBack();
  await showsPod(page, "mine");
  await page.goForward();
  await showsPod(page, "first-edit");
  await paste(page, pod("second-edit", 1));
  await page.reload();
  await showsPod(page, "second-edit");
  await page.goBack();
  await showsPod(page, "mine");
  await page.goto(linkTo(pod("another", 1)));
  await showsPod(page, "another");
  assert.deepEqual(await earlierTexts(page), ["second-edit", "first-edit"]);
});

for (const [what, prepare, padding] of [
  ["storage blocked", blockStorage, ""],
  ["a text too large to store", undefined, TOO_LARGE_TO_STORE],
]) {
  test(`with ${what}, the text and its baseline outlast a lesson, and the page says what would lose them`, async (t) => {
    const page = await open(t, browser, site.url, { prepare });
    page.setDefaultTimeout(60_000);
    await paste(page, pod("mine", "100m") + padding);
    await showsPod(page, "mine");
    await tab(page, "Compare");
    await press(page, "Pin this YAML as the baseline");
    await paste(page, pod("mine", "200m") + padding);
    await press(page, "Learn");
    await page.getByRole("link", { name: "Sidecars" }).click();
    await shows(page, ".link-bar", "will not store it, so a reload loses it");
    assert.doesNotMatch(await page.locator(".link-bar").textContent(), /untouched/);
    await press(page, "Leave it");
    await shows(page, "#panel tr", /100m200m/);
    await shows(page, ".status", "a reload loses it");

    await fromExamples(page, "Sidecars, in order");
    await fromExamples(page, /^mine/);
    await request(page, "200m", "none");
    const [warning] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
    assert.equal(warning.type(), "beforeunload");
    await warning.accept();
  });

  test(`with ${what}, the page promises no more for a replaced or cleared text than it can keep`, async (t) => {
    const page = await open(t, browser, site.url, { prepare });
    page.setDefaultTimeout(60_000);
    await paste(page, pod("mine", "100m") + padding);
    await showsPod(page, "mine");
    await fromExamples(page, "Sidecars, in order");
    await shows(page, ".toast", "Yours is under Examples, but this browser will not store it, so a reload loses it.");
    await shows(page, ".status", "will not store an earlier text (under Examples), so a reload loses it");
    assert.equal(await asksBeforeLeaving(page), true);
    await page.goto(linkTo(pod("linked", 1)));
    await showsPod(page, "linked");
    await shows(page, ".status", "an earlier text");
    await page.goBack();
    await page.locator(".link-bar").waitFor({ state: "detached" });
    await press(page, "Examples");
    await shows(page, "#examples button", /^mine A reload loses it\./);
    await page.keyboard.press("Escape");

    await press(page, "Clear");
    await shows(page, ".toast", "You can undo that until a reload.");
    assert.doesNotMatch(await page.locator(".status").textContent(), /earlier text/);
    assert.equal(await asksBeforeLeaving(page), false);
    await fromExamples(page, "Bring back what Clear removed Possible until a reload");
    await shows(page, ".status", "an earlier text");
    assert.equal(await asksBeforeLeaving(page), true);
  });

  test(`with ${what}, the page warns of edits to a link, and asks before it is left`, async (t) => {
    const page = await open(t, browser, site.url, { prepare });
    page.setDefaultTimeout(60_000);
    await editLink(page, "edited", padding);
    await shows(page, ".status", /will not store this text, so closing this tab loses it\.$/);
    assert.equal(await asksBeforeLeaving(page), true);
    await page.reload();
    await showsPod(page, "edited");
    await shows(page, ".status", "closing this tab loses it");
    assert.equal(await asksBeforeLeaving(page), true);
  });
}

test("a draft that only its tab holds keeps its warning through a reload, and the page asks before it is left", async (t) => {
  const page = await open(t, browser, site.url);
  await fillLocalStorage(page);
  await paste(page, pod("mine", 1));
  await shows(page, ".status", "closing this tab loses it");
  await page.reload();
  await showsPod(page, "mine");
  await shows(page, ".status", "closing this tab loses it");
  assert.equal(await asksBeforeLeaving(page), true);
});

test("a pod outlasts a reload beside a cluster that is too large to store", async (t) => {
  const page = await open(t, browser, site.url);
  page.setDefaultTimeout(60_000);
  const fileTabs = page.locator(".files [aria-pressed]");
  await paste(page, pod("early", 1));
  await showsPod(page, "early");
  await fileTabs.last().click();
  await paste(page, TOO_LARGE_TO_STORE);
  await fileTabs.first().click();
  await paste(page, pod("late", 1));
  await storesDraft(page, "late");
  await shows(page, ".status", "will not store the cluster's file, so a reload loses it");
  assert.equal(await asksBeforeLeaving(page), true);

  const other = await newTab(page);
  await paste(other, pod("newer", 1));
  await storesDraft(other, "newer");
  await tab(page, "QoS");
  await page.evaluate(() => dispatchEvent(new Event("pagehide")));
  const latest = await page.evaluate(() => localStorage.getItem("podcalc.draft"));
  assert.match(latest, /newer/, "a change of view does not overwrite another tab's draft");

  await page.reload();
  await showsPod(page, "late");
});

test("a frame, which has no Examples menu, does not point to one for a replaced text", async (t) => {
  const node = "{apiVersion: v1, kind: Node, metadata: {name: mine}, status: {capacity: {cpu: 4, memory: 8Gi}}}";
  const page = await open(t, browser, `${site.url}?embed#yaml=${encodeURIComponent(node)}`);
  await press(page, "Show an example");
  await shows(page, ".toast", /^The example replaced your text\.Undo/);
});

test("a pinned baseline outlasts a reload", async (t) => {
  const page = await open(t, browser, site.url);
  await write(page, "mine");
  await tab(page, "Compare");
  await press(page, "Pin this YAML as the baseline");
  await paste(page, pod("mine", "200m"));
  await page.reload();
  await shows(page, "#panel tr", /100m200m/);
});

test("the frozen version 1 tab, replaced texts and cleared texts open whole", async (t) => {
  const files = await Promise.all(["tab", "replaced", "cleared"].map((name) => fixture(`${name}-v1.json`)));
  const store = ([tab, replaced, cleared]) => {
    sessionStorage.setItem("podcalc.tab", tab);
    localStorage.setItem("podcalc.replaced", replaced);
    sessionStorage.setItem("podcalc.cleared", cleared);
  };
  const page = await open(t, browser, site.url, { prepare: (page) => page.addInitScript(store, files) });
  await shows(page, ".cm-content", "# café");
  await shows(page, "#panel tr", /500m600m/);
  for (const [name, cpu] of [
    [/^newer/, "700m"],
    [/^older/, "800m"],
    ["Bring back what Clear removed", "900m"],
    [/^listed/, "950m"],
  ]) {
    await page.getByLabel("Kubernetes release").selectOption("Kubernetes 1.31");
    await fromExamples(page, name);
    await request(page, cpu, "none");
    await releaseIs(page, "1.33");
  }
});

test("damaged storage does not stop the page", async (t) => {
  const damage = () => {
    localStorage.setItem("podcalc.draft", "{");
    localStorage.setItem("podcalc.replaced", '{"texts": [null, 1, {"text": "name: timeless"}]}');
    sessionStorage.setItem("podcalc.tab", "[]");
    sessionStorage.setItem("podcalc.cleared", '{"texts": 1}');
  };
  const page = await open(t, browser, site.url, { prepare: (page) => page.addInitScript(damage) });
  await write(page, "mine");
  await fromExamples(page, "Sidecars, in order");
  assert.deepEqual(await earlierTexts(page), ["mine"]);
});
