import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  APP_SECOND_PART,
  chooseCgroupVersion,
  firstFetch,
  fullyLoaded,
  IS_SPLIT,
  launch,
  open,
  paste,
  releaseIs,
  request,
  SECOND_PART,
  serve,
  shows,
  tab,
} from "./harness.mjs";

const [site, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

const POD = `apiVersion: v1
kind: Pod
metadata: {name: shop}
spec:
  runtimeClassName: kata
  containers:
  - name: app
    resources:
      limits:
        cpu: 500m
        memory: 512Mi
`;
const CLASS = `---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: kata}
handler: kata
overhead: {podFixed: {cpu: 250m, memory: 128Mi}}
`;
const INIT = "  initContainers:\n  - {name: setup, resources: {requests: {cpu: 1}}}\n";
const NODE = `---
apiVersion: v1
kind: Node
metadata: {name: small}
status: {capacity: {cpu: 2, memory: 3926020Ki}}
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
kubeReserved: {cpu: 200m, memory: 256Mi}
`;

test("a pasted pod gets its four answers, in a worker, with the network off", async (t) => {
  const page = await open(t, browser, site.url);
  assert.equal(page.workers().length, 1);
  await fullyLoaded(page);
  await page.context().setOffline(true);

  await paste(page, POD + CLASS);
  await request(page, "750m", "640 MiB");
  await shows(page, ".card", "Guaranteed");

  await paste(page, POD + INIT + CLASS + NODE);
  await request(page, "1250m", "640 MiB");
  await shows(page, ".formula", "max(setup 1, app 500m) + overhead 250m = 1250m");
  await shows(page, ".phase.peak", "setup");
  await shows(page, ".figures", /Limit for quota750m.*Cap on the podnone/);

  await tab(page, "QoS");
  await shows(page, ".lead", "Init container setup has no CPU limit");
  await tab(page, "Cgroups");
  await shows(page, ".file summary", "cpu.max50000 100000");
  await shows(page, ".caveats", "Kata");
  await tab(page, "Node fit");
  await shows(page, ".fall", "Allocatable1800m");
  assert.equal(await page.locator('.fall [title="3,646,951,424 bytes"]').count(), 1);
  await shows(page, ".nodes", "room for 1 of these pods, then CPU runs out");
});

test("without a clipboard, as on plain HTTP, Copy selects the command", async (t) => {
  const prepare = (page) => page.addInitScript(() => delete Navigator.prototype.clipboard);
  const page = await open(t, browser, site.url, { prepare });
  await page.getByRole("button", { name: "Clear" }).click();
  await shows(page, ".empty", "Paste a pod");
  await page.getByRole("button", { name: "Copy", exact: true }).click();
  await shows(page, ".command button", "Selected");
  assert.equal(await page.evaluate(() => getSelection().toString()), "kubectl get pod POD -o yaml");
});

test("a figure lights up its lines, and a click goes there", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, POD + CLASS);
  await request(page, "750m", "640 MiB");
  const figure = page.locator(".card .ref").first();
  for (const point of [() => figure.hover(), () => figure.focus()]) {
    await page.locator("h1").hover();
    await page.locator(".lit").first().waitFor({ state: "detached" });
    await point();
    await shows(page, ".lit", "podFixed");
    await shows(page, ".lit", "cpu: 500m");
    assert.equal(await page.locator(".lit").count(), 2);
  }
  await figure.click();
  await page.keyboard.press("Backspace");
  await request(page, "500.25", "640 MiB");
});

test("a broken edit keeps the last good result, and a broken paste does not", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, "limits:\n  memory: 512M");
  await request(page, "none", "512 MB");
  await page.keyboard.type("B");
  await shows(page, ".notices", /Error, line 2.*Did you mean 512Mi or 512M\?/);
  await shows(page, ".stale .card", "512 MB");
  await shows(page, ".cm-lintRange-error", "512MB");
  await page.keyboard.press("Backspace");
  await page.locator(".stale").waitFor({ state: "detached" });

  await paste(page, "limits: {cpu: lots}");
  await shows(page, ".empty", "Nothing to show yet");
  await paste(page, `limits: {cpu: lots}\n---\n${POD}`);
  await shows(page, "h2", "Pod shop");
  await shows(page, ".banner", "Paste the RuntimeClass kata");
});

test("the API server's reason for a refusal is on screen once", async (t) => {
  const page = await open(t, browser, site.url);
  const container = (name) => `  - {name: ${name}, resources: {requests: {cpu: 2}, limits: {cpu: 1}}}\n`;
  const pod = (...names) =>
    `apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n${names.map(container).join("")}`;
  await paste(page, pod("a"));
  await shows(page, ".banner", "The API server would refuse this pod. Its own words are above.");
  assert.equal(await page.locator(".output").getByText("must be less than or equal").count(), 1);
  // The verdict folds the third away.
  await paste(page, pod("a", "b", "c"));
  await shows(page, ".banner", "containers[2]");
});

test("the pickers change the answers, and the draft keeps them until it is cleared", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, "requests: {cpu: 1}");
  await request(page, "1", "none");
  await tab(page, "Cgroups");
  await shows(
    page,
    ".file summary",
    "cpu.weight100Its share of CPU when the node is busy: 1000m → 1024 shares → 100, or 39 before runc 1.3.2",
  );
  await page.getByLabel("Container runtime").selectOption("older runc or crun");
  await page.locator(".own .file summary", { hasText: "cpu.weight39" }).nth(1).waitFor();
  await chooseCgroupVersion(page, "cgroup v1");
  await page.getByLabel("Kubernetes release").selectOption("Kubernetes 1.31");
  await shows(page, ".own .file summary", "cpu.shares1024");

  await page.reload();
  await request(page, "1", "none");
  await releaseIs(page, "1.31");
  assert.equal(await page.getByLabel("Cgroup version").inputValue(), "cgroup v1");

  await page.getByRole("button", { name: "Clear" }).click();
  await shows(page, ".empty", "Paste a pod");
  await page.getByRole("button", { name: "Undo" }).click();
  await request(page, "1", "none");
  await page.getByRole("button", { name: "Clear" }).click();
  await page.reload();
  await shows(page, "h2", "Pod web");
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

test("an opened UTF-16 file replaces the example, and a dropped one gets a tab", async (t) => {
  const page = await open(t, browser, site.url);
  const buffer = Buffer.from(`\ufeff${(POD + CLASS).replaceAll("\n", "\r\n")}`, "utf16le");
  await page.getByLabel("Open").setInputFiles({ name: "pod.yaml", mimeType: "text/yaml", buffer });
  await request(page, "750m", "640 MiB");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "node.yaml"));
    return transfer;
  }, NODE);
  await page.locator(".cm-content").dispatchEvent("drop", { dataTransfer });
  await shows(page, ".status", "Read 1 workload, 1 node and 2 other objects.");
});

test("several workloads open on a table, problems first, and names stay text", async (t) => {
  const page = await open(t, browser, site.url);
  const pod = (name, resources) =>
    `{apiVersion: v1, kind: Pod, metadata: {name: "${name}"}, spec: {containers: [{name: a, resources: ${resources}}]}}\n---\n`;
  const odd = "<img src=x onerror=alert(1)>";
  await paste(page, pod(odd, "{requests: {cpu: 3}}") + pod("over", "{requests: {cpu: 2}, limits: {cpu: 1}}"));
  await shows(page, "tbody tr:first-child", /over.*Refused/);
  await page.getByRole("button", { name: "CPU request" }).click();
  await shows(page, "tbody tr:first-child", odd);
  await page.locator(".workloads").getByRole("button", { name: odd }).click();
  await request(page, "3", "none");
  assert.equal(await page.locator(".output img").count(), 0);
  await tab(page, "Node fit");
  await page.getByRole("button", { name: "Add a sample Node" }).click();
  await shows(page, ".nodes", "Fits.");
});

test("with workers and storage forbidden, it still answers, and says that the draft is not kept", async (t) => {
  const prepare = (page) =>
    page.addInitScript(() => {
      const forbid = () => {
        throw new DOMException("forbidden", "SecurityError");
      };
      for (const name of ["Worker", "localStorage"]) Object.defineProperty(window, name, { get: forbid });
    });
  const page = await open(t, browser, site.url, { prepare });
  await paste(page, POD + CLASS);
  await request(page, "750m", "640 MiB");
  await shows(page, ".status", "will not store the draft");
});

test("an engine that dies is reported, and the next edit starts another", async (t) => {
  // Every worker dies, because the page tries again after it has fetched each later part.
  const dieOnRequest = () => {
    const send = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (window.isOutOfMemory && message.task) this.onmessage({ data: { failure: "out of memory" } });
      else send.call(this, message);
    };
  };
  const page = await open(t, browser, site.url, { prepare: (page) => page.addInitScript(dieOnRequest) });
  await page.evaluate(() => (window.isOutOfMemory = true));
  await paste(page, POD + CLASS);
  await shows(page, ".banner", "out of memory");
  await page.evaluate(() => (window.isOutOfMemory = false));
  await page.keyboard.type("#");
  await request(page, "750m", "640 MiB");
});

test("a view that is opened before the engine's second part has come waits for it", async (t) => {
  if (!IS_SPLIT) return t.skip("this build has the engine in one part");
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const prepare = (page) => page.route(`**/${SECOND_PART}*`, (route) => released.then(() => route.continue()));
  const page = await open(t, browser, site.url, { prepare });
  await tab(page, "Quota");
  await page.waitForTimeout(500);
  assert.doesNotMatch(await page.locator(".results").textContent(), /kubectl get resourcequota/);
  release();
  await shows(page, ".results", "kubectl get resourcequota");
  await tab(page, "Breakdown");
  await paste(page, POD + CLASS);
  await request(page, "750m", "640 MiB");
});

test("a view that is opened before the app's second part has come fetches it at once", async (t) => {
  if (!IS_SPLIT) return t.skip("only the optimised build has parts");
  const onlyAtOnce = (route) => (route.request().resourceType() === "xhr" ? route.continue() : undefined);
  const prepare = (page) => page.route(`**/${APP_SECOND_PART}*`, onlyAtOnce);
  const page = await open(t, browser, site.url, { prepare });
  await tab(page, "Quota");
  await shows(page, ".results", "kubectl get resourcequota");
});

test("if the app's second part cannot be had, the page says so, shows no stale answer and keeps the text", async (t) => {
  if (!IS_SPLIT) return t.skip("only the optimised build has parts");
  const prepare = (page) => page.route(`**/${APP_SECOND_PART}*`, (route) => route.abort());
  const page = await open(t, browser, site.url, { prepare, allowErrors: true });
  await paste(page, "limits: {cpu: 2, memory: 1Gi}");
  await request(page, "2", "1 GiB");
  await page.getByRole("button", { name: "Share" }).click();
  await shows(page, "body > .notice", "podcalc has stopped");
  assert.equal(await page.locator(".card").count(), 0);
  assert.equal(await page.locator(".notices").count(), 0);
  await page.unrouteAll();
  await page.reload();
  await request(page, "2", "1 GiB");
});

test("a first visit fetches no more than its budget", async (t) => {
  if (!IS_SPLIT) return t.skip("the budget is for the optimised build with the engine in two parts");
  const bytes = await firstFetch(browser);
  assert.ok(bytes > 0 && bytes <= 1_000_000, `${bytes} bytes, gzipped`);
});
