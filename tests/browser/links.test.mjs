import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import {
  accessibilityFaults,
  chooseCgroupVersion,
  DIST,
  fixture,
  fullyLoaded,
  launch,
  offered,
  open,
  paste,
  releaseIs,
  request,
  serve,
  share,
  shows,
  tab,
  unpacked,
} from "./harness.mjs";

const [site, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

const FROZEN = (await fixture("link-v1.txt")).trim();
const POD = `apiVersion: v1
kind: Pod
metadata:
  name: shop # ours
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"password": "hunter2"}'
spec:
  containers:
  - name: app
    image: shop
    env:
    - name: PASSWORD
      value: hunter2
    resources: {limits: {cpu: 300m, memory: 1Gi}}
`;
const SECRET = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {password: hunter2}\n";

const packed = (json) => `#v1=${deflateSync(json).toString("base64url")}`;
const draft = (page) => page.evaluate(() => localStorage.getItem("podcalc.draft"));
const selectedTab = (page, name) => shows(page, '[role="tab"][aria-selected="true"]', name);

test("a link made offline holds the text, the pinned release and the view, and no secret", async (t) => {
  const page = await open(t, browser, site.url, { permissions: ["clipboard-read", "clipboard-write"] });
  await fullyLoaded(page);
  await page.context().setOffline(true);
  await paste(page, POD + SECRET);
  await request(page, "300m", "1 GiB");
  await chooseCgroupVersion(page, "cgroup v1");
  await tab(page, "Cgroups");
  const url = await share(page);
  await shows(page, ".left-out", /^Left out: 1 Secret.* 2 values\. The answers are the same\./);
  assert.deepEqual(await accessibilityFaults(page), []);
  assert.doesNotMatch(await page.getByRole("dialog").textContent(), /hunter2|chat tools/);
  await page.getByRole("group", { name: "Link" }).getByRole("button").click();
  await shows(page, "dialog button", "Copied");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), url);

  const { text, options } = unpacked(url);
  assert.doesNotMatch(text, /hunter2|kind: Secret/);
  assert.match(text, /# ours/);
  assert.match(options.kubernetes, /^1\.\d+$/);
  await page.keyboard.press("Escape");
  await shows(page, ".cm-content", "value: hunter2");
  assert.equal(page.url(), site.url);

  const visitor = await open(t, browser, url);
  await selectedTab(visitor, "Cgroups");
  await shows(visitor, ".own .file summary", "cpu.shares307");
});

test("the dialog explains its rule, and includes everything only when asked, with a warning", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, "requests: {cpu: 1}");
  await share(page);
  await shows(page, ".rule", /keeps only the values that podcalc reads.*Comments stay/);
  assert.equal(await page.locator(".left-out").count(), 0);
  await page.keyboard.press("Escape");

  const noise = Array.from({ length: 80 }, (_, n) => createHash("sha256").update(`${n}`).digest("hex")).join("");
  const text = POD.replace("  annotations:\n", `  annotations:\n    noise: x${noise}\n`) + SECRET;
  await paste(page, text);
  assert.ok((await share(page)).length < 2000);
  await page.getByLabel("Include everything").check();
  await shows(page, "dialog .banner.bad", "can read every Secret, password and comment");
  await shows(page, "dialog .banner", "chat tools");
  assert.equal(unpacked(await offered(page, "Link")).text, text);
  assert.deepEqual(await accessibilityFaults(page), []);

  await page.keyboard.press("Escape");
  assert.doesNotMatch(unpacked(await share(page)).text, /hunter2/);
});

test("the frozen version 1 link and draft open whole", async (t) => {
  const stored = await fixture("draft-v1.json");
  const prepare = (page) => page.addInitScript((stored) => localStorage.setItem("podcalc.draft", stored), stored);
  const page = await open(t, browser, site.url + FROZEN, { prepare });
  await shows(page, "h2", "Pod second");
  await shows(page, ".cm-content", "# café");
  await selectedTab(page, "Node fit");
  await shows(page, ".fall", /Allocatable\s*2(?!\d)/);
  const known = ({ text, open, options }) => [text, open, options.kubernetes, options.cgroup, options.cpuWeight];
  const frozen = unpacked(FROZEN);
  const named = { ...frozen, open: { ...frozen.open, workloadName: "Pod/default/second" } };
  assert.deepEqual(known(unpacked(await share(page))), known(named));
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Back to my draft" }).click();
  await request(page, "500m", "none");
  await releaseIs(page, "1.33");
});

test("a link and edits to it leave the draft alone until the visitor says otherwise", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, "requests: {cpu: 111m}");
  await page.goto(`${site.url}#yaml=${encodeURIComponent("# a+b & 100% é\nrequests: {cpu: 222m}")}`);
  await request(page, "222m", "none");
  await shows(page, ".cm-content", "# a+b & 100% é");
  await paste(page, "requests: {cpu: 333m}");
  await page.waitForFunction(() => history.state.link);
  await page.reload();
  await request(page, "333m", "none");
  assert.match(await draft(page), /111m/);

  await page.getByRole("button", { name: "Back to my draft" }).click();
  await request(page, "111m", "none");
  await page.goBack();
  await request(page, "333m", "none");
  await page.getByRole("button", { name: "Replace my draft" }).click();
  await page.locator(".link-bar").waitFor({ state: "detached" });
  assert.match(await draft(page), /333m/);
  assert.equal(page.url(), site.url);
});

test("a link that cannot be opened says why, over the draft", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, "requests: {cpu: 111m}");
  for (const [fragment, message] of [
    [FROZEN.slice(0, -3), "cut short or damaged"],
    [packed(`{"text":"${" ".repeat(65 << 20)}"}`), "more than the 64 MiB"],
    [FROZEN.slice(0, 100), "cut short or damaged"],
    ["#v2=abc", "newer podcalc"],
    [packed("null"), "cut short or damaged"],
    ["#yaml=a%3", "percent-encoded"],
  ]) {
    await page.goto(site.url + fragment);
    await shows(page, '[role="alert"]', message);
    await request(page, "111m", "none");
  }
});

test("an unknown view or release does not cost a link its text", async (t) => {
  const link = (rest) => site.url + packed(JSON.stringify({ text: "requests: {cpu: 222m}", ...rest }));
  const page = await open(t, browser, `${link({ open: { view: "later" } })}).`);
  await selectedTab(page, "Breakdown");
  await request(page, "222m", "none");
  await page.goto(link({ options: { kubernetes: "1.99" } }));
  await shows(page, '[role="alert"]', "1.99");
  await request(page, "222m", "none");
});

test("the single file works from file://, links included, and fetches nothing", async (t) => {
  const file = pathToFileURL(join(DIST, "podcalc.html")).href;
  const fetched = [];
  const prepare = (page) => page.on("request", (each) => fetched.push(each.url()));
  const page = await open(t, browser, file, { prepare });
  await paste(page, POD);
  await request(page, "300m", "1 GiB");
  assert.equal(page.workers().length, 1);
  const url = await share(page);
  assert.ok(url.startsWith(`${file}#v1=`));
  assert.equal(await page.getByRole("group", { name: "Element" }).count(), 0);
  assert.deepEqual(
    fetched.filter((each) => !/^(blob|data):/.test(each)),
    [file],
  );
  await request(await open(t, browser, url), "300m", "1 GiB");
});
