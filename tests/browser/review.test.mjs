// Fixes, quota, comparing, nodes and capacity.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { example, launch, more, open, paste, press, request, serve, shows, tab } from "./harness.mjs";

const [site, browser] = await Promise.all([serve(), launch()]);
after(() => Promise.all([site.close(), browser.close()]));

const deployment = (replicas, cpu) => `apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  replicas: ${replicas}
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers: [{name: app, image: app, resources: {requests: {cpu: ${cpu}}}}]
`;
const QUOTA =
  "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {requests.cpu: 1800m}}}\n";

test("a fix edits the text in place, and can be undone", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, "limits:\n  memory: 512m # keep me\n");
  await press(page, "Write 512Mi");
  await request(page, "none", "512 MiB");
  await shows(page, ".cm-line", "memory: 512Mi # keep me");
  await press(page, "Undo");
  await request(page, "none", "0.512 bytes");
});

test("a rollout that the quota stalls is shown, and its fix lets it move", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, deployment(3, "500m") + QUOTA);
  await more(page, "Quota");
  await shows(page, "#panel", "A rollout stalls (surge 1, unavailable 0)");
  await press(page.locator("#panel"), "Set maxUnavailable: 1");
  await shows(page, "#panel", "(surge 1, unavailable 1)");
});

test("an edit is compared with the pinned text", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, deployment(3, "500m"));
  await more(page, "Compare");
  await press(page, "Pin this text as the baseline");
  await paste(page, deployment(3, "750m"));
  await shows(page, "#panel tr", /500m750m/);
});

test("a zone can be taken away and brought back", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, await example("zones"));
  await shows(page, ".status", "3 nodes");
  await tab(page, "Nodes");
  await shows(page, "#panel .lead", "3 nodes");
  const before = await page.locator("#panel .lead").textContent();
  await press(page, "Take away");
  await shows(page, "#panel .lead", "8 of 10 pods fit on 2 nodes");
  assert.match(before, /^Everything fits/);
  await press(page, "Bring back");
  await shows(page, "#panel .lead", before);
});

test("the planned nodes, once added, hold every pod", async (t) => {
  const page = await open(t, browser, site.url);
  await paste(page, deployment(10, "500m"));
  await more(page, "Capacity");
  await page.getByLabel("Instance type").fill("m5.large");
  await shows(page, "#panel .lead", /4.*m5\.large/);
  await press(page, "Add all 4");
  await shows(page, ".status", "4 nodes");
  await more(page, "Nodes");
  await shows(page, "#panel .lead", "Everything fits: 10 pods on 4 nodes");
});
