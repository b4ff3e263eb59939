// The element and the frame, in a host page on a second origin.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  accessibilityFaults,
  chooseCgroupVersion,
  launch,
  offered,
  open,
  paste,
  releaseIs,
  request,
  SECTIONS,
  STRICT_CSP,
  serve,
  share,
  shows,
  tab,
} from "./harness.mjs";

const pages = new Map([["pod.yaml", "requests: {cpu: 444m}"]]);
const [site, closedSite, host, browser] = await Promise.all([
  serve({ "Access-Control-Allow-Origin": "*", "Content-Security-Policy": STRICT_CSP }),
  serve({}),
  serve({}, (file) => pages.get(file)),
  launch(),
]);
after(() => Promise.all([site, closedSite, host, browser].map((each) => each.close())));

const SCRIPT = `<script type="module" src="${site.url}embed.js"></script>`;
const element = (cpu, attributes = "") => `<pod-calc ${attributes}><pre>
    requests:
      cpu: ${cpu}
  </pre></pod-calc>`;

function hosted(t, body, options) {
  const name = `${pages.size}.html`;
  const head = '<!doctype html><html lang="en"><title>Docs</title><link rel="icon" href="data:,">';
  pages.set(name, `${head}<body><main style="width: 600px">${body}</main>`);
  return open(t, browser, host.url + name, options);
}

const style = (locator, property) => locator.evaluate((it, property) => getComputedStyle(it)[property], property);

test("the element answers, reports, fits its column and leaves the host alone", async (t) => {
  const prepare = (page) =>
    page.addInitScript(() => {
      window.seen = [];
      addEventListener("podcalc-report", ({ detail }) => window.seen.push(detail.workloads[0]?.requests.cpu));
      addEventListener("keydown", ({ key }) => window.seen.push(key));
      for (const name of ["localStorage", "sessionStorage"])
        Object.defineProperty(window, name, { get: () => window.seen.push(name) });
    });
  const rules = "html { font-size: 8px } main { letter-spacing: 3px } h2, .card { display: none }";
  const page = await hosted(t, `<style>${rules}</style>${SCRIPT}<button>Host</button>${element("111m")}`, { prepare });
  const url = page.url();
  await request(page, "111m", "none");
  assert.equal(await page.locator(".cm-line").first().textContent(), "requests:");
  await page.waitForFunction(() => window.seen.length > 0);
  await paste(page, "requests: {cpu: 222m}");
  await request(page, "222m", "none");
  assert.deepEqual(await accessibilityFaults(page), []);

  for (const name of Object.values(SECTIONS).flat()) {
    await tab(page, name);
    const overflow = (it) => [it.scrollWidth - it.clientWidth, it.scrollHeight - it.clientHeight];
    for (const box of [".element", ".output"]) assert.deepEqual(await page.locator(box).evaluate(overflow), [0, 0]);
  }
  assert.equal((await page.locator(".element").boundingBox()).width, 600);
  assert.equal(await style(page.locator(".cm-editor"), "fontSize"), "13.6px");
  assert.equal(await style(page.locator(".card").first(), "letterSpacing"), "normal");
  assert.equal(await style(page.getByRole("button", { name: "Host" }), "borderRadius"), "0px");
  assert.deepEqual(await page.evaluate(() => [window.seen, history.state]), [["111m", "222m"], null]);
  assert.equal(page.url(), url);

  await page.locator("main").evaluate((it) => it.setAttribute("style", "width: 320px"));
  await tab(page, "Breakdown");
  assert.equal(await page.locator(".output").evaluate((it) => it.scrollWidth - it.clientWidth), 0);
});

test("without JavaScript the YAML shows", async (t) => {
  const page = await hosted(t, SCRIPT + element("111m"), { javaScriptEnabled: false, ready: "pre" });
  assert.match(await page.locator("pre").innerText(), /cpu: 111m/);
});

test("attributes choose the source, views, release and read-only mode, and may change", async (t) => {
  const page = await hosted(
    t,
    `${SCRIPT}<pod-calc src="pod.yaml" views="cgroups later qos" release="1.31" readonly></pod-calc>`,
  );
  await request(page, "444m", "none");
  assert.deepEqual(await page.getByRole("tab").allTextContents(), ["Cgroups", "QoS"]);
  await releaseIs(page, "1.31");
  assert.equal(await page.getByRole("button", { name: "Add a sample" }).count(), 0);
  await paste(page, "requests: {cpu: 1}");
  assert.equal(await page.locator(".cm-content").textContent(), "requests: {cpu: 444m}");

  await page.locator("pod-calc").evaluate((it) => it.removeAttribute("readonly"));
  await page.getByRole("button", { name: "Add a sample Node" }).waitFor();
  await paste(page, "requests: {cpu: 555m}");
  await page.locator("pod-calc").evaluate((it) => {
    it.setAttribute("release", "1.32");
    document.body.append(it);
  });
  await releaseIs(page, "1.32");
  await request(page, "555m", "none");
});

test("it follows the host's dark mode, not the system's, unless a theme is set", async (t) => {
  const rules = "<style>.night { color: #ddd } .wide { color: oklch(0.9 0.02 250) }</style>";
  const page = await hosted(t, rules + SCRIPT + element("1"), { colorScheme: "dark" });
  const turns = async (theme, change) => {
    await page.evaluate(change);
    await page.locator(`[data-theme="${theme}"]`).waitFor();
    const ground = theme === "dark" ? "rgb(20, 23, 28)" : "rgb(255, 255, 255)";
    assert.equal(await style(page.locator(".element"), "backgroundColor"), ground);
  };
  await turns("light", () => {});
  await turns("dark", () => document.body.setAttribute("class", "night"));
  await turns("light", () => document.body.setAttribute("class", ""));
  await turns("dark", () => document.body.setAttribute("class", "wide"));
  await turns("light", () => document.querySelector("pod-calc").setAttribute("theme", "light"));
});

test("ten share one engine, and each starts when scrolled into view", async (t) => {
  const fetched = [];
  const prepare = (page) => page.on("request", (each) => each.url().includes(".wasm") && fetched.push(each.url()));
  const ten = Array.from({ length: 10 }, (_, n) => `<div style="height: 2000px"></div>${element(`${n + 1}01m`)}`);
  const page = await hosted(t, SCRIPT + ten.join(""), { prepare, ready: "pod-calc:defined" });
  assert.deepEqual(fetched, []);
  const all = await page.locator("pod-calc").all();
  for (const [index, each] of all.entries()) {
    await each.scrollIntoViewIfNeeded();
    await request(each, `${index + 1}01m`, "none");
    assert.equal(await page.locator(".app").count(), index + 1);
  }
  await paste(all[0], "requests: {cpu: 7m}");
  await request(all[0], "7m", "none");
  await request(all[9], "1001m", "none");
  assert.deepEqual([fetched.length, page.workers().length], [2, 1]);

  // The last one is far out of view by now.
  await all[9].evaluate((each) => each.setAttribute("views", "qos"));
  await shows(all[9], ".results", "Burstable");
});

test("an element that cannot start keeps its YAML and says why", async (t) => {
  const body = SCRIPT + element("111m", 'src="missing.yaml"') + element("222m", 'options="{"');
  const page = await hosted(t, body, { allowErrors: true, ready: ".failed" });
  await shows(page, ".failed", "missing.yaml gave 404");
  await shows(page, ".failed", "options attribute is not JSON");
  await shows(page, "pre", "cpu: 111m");
});

test("marked code blocks become calculators, once", async (t) => {
  const page = await hosted(
    t,
    `<pre><button>Copy</button><code class="language-yaml podcalc" data-views="qos">requests:<br>  cpu: 111m</code></pre>
    <div class="podcalc"><pre><code><span class="linenos">1</span>requests: {cpu: 222m}</code></pre></div>
    <pre><code class="language-yaml">requests: {cpu: 333m}</code></pre>
    <script type="module">import { upgradeCodeBlocks as up } from "${site.url}embed.js"; up(); up();</script>`,
  );
  await request(page, "111m", "none");
  await page.locator("pod-calc").last().scrollIntoViewIfNeeded();
  await request(page, "222m", "none");
  assert.equal(await page.locator("pod-calc").count(), 2);
  assert.deepEqual(await page.locator("pod-calc").first().getByRole("tab").allTextContents(), ["QoS"]);
});

test("both of the Share dialog's snippets work as copied, the frame in a sandbox", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, "# </pre><img src=x> &amp;\n\nrequests: {cpu: 1}");
  await request(page, "1", "none");
  await chooseCgroupVersion(page, "cgroup v1");
  await tab(page, "Cgroups");
  const docs = await hosted(t, await share(page, "Element"));
  const sandboxed = (await offered(page, "Frame")).replace("<iframe", '<iframe sandbox="allow-scripts"');
  const frame = (await hosted(t, sandboxed, { allowErrors: true, ready: "iframe" })).frameLocator("iframe");
  for (const scope of [docs, frame]) {
    await shows(scope, ".own .file summary", "cpu.shares1024");
    const lines = await scope.locator(".cm-line").allTextContents();
    assert.deepEqual(lines, ["# </pre><img src=x> &amp;", "", "requests: {cpu: 1}"]);
    await paste(scope, "requests: {cpu: 2}");
    await request(scope, "2", "none");
    assert.equal(await scope.locator(".toolbar, .link-bar").count(), 0);
  }
});

test("a frame takes views, a theme and read-only mode, and never shows or changes the draft", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, "requests: {cpu: 111m}");
  await page.goto(`${site.url}?embed`);
  await shows(page, ".empty", "Paste a pod");
  await paste(page, "requests: {cpu: 222m}");
  await page.goto(`${site.url}?embed&views=qos,fit&theme=dark&readonly#yaml=requests: {cpu: 333m}`);
  await request(page.locator('[data-theme="dark"] .read-only'), "333m", "none");
  assert.deepEqual(await page.getByRole("tab").allTextContents(), ["QoS", "Node fit"]);
  await page.goto(site.url);
  await request(page, "111m", "none");
});

test("without the CORS header a sandboxed frame says so, and the single file still works in one", async (t) => {
  const frame = (id, file) =>
    `<iframe id="${id}" sandbox="allow-scripts" height="500" src="${closedSite.url}${file}?embed#yaml=requests: {cpu: 1}"></iframe>`;
  const page = await hosted(t, frame("site", "") + frame("single", "podcalc.html"), {
    allowErrors: true,
    ready: "iframe",
  });
  await shows(page.frameLocator("#site"), ".notice", "Access-Control-Allow-Origin");
  await request(page.frameLocator("#single"), "1", "none");
});
