// Times the command on clusters.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { print, round } from "./figures.mjs";
import { backlog, deployments, documents, list, liveCluster, nodes, pods } from "./inputs.mjs";
import { fromRoot, measure } from "./process.mjs";

function succeeding(text, options) {
  const usage = measure(text, options);
  assert.equal(usage.status, 0);
  return usage;
}

function placing() {
  const { stdout, stderr, status } = spawnSync(fromRoot("tests/oracle/speed.py"), { encoding: "utf8" });
  const theirs = status === 0 && 1000 * JSON.parse(stdout).cpuMillisecondsPerPod;
  print(
    "kube-scheduler",
    theirs
      ? `${round(theirs)} µs of CPU per pod, API traffic included`
      : `did not run: ${stderr?.trim().split("\n").at(-1)}`,
  );
  const perPod = (...lists) => 1000 * succeeding(documents(...lists), { runs: 30 }).seconds;
  const alike = backlog(1000);
  const unlike = alike.map((pod, index) => pod.replace("512Mi", `${12 + index}Mi`));
  for (const [what, pods] of Object.entries({ "as kube-scheduler had them": alike, "no two alike": unlike })) {
    const whole = perPod(nodes(500), pods);
    // Pods that are bound already are read and reviewed, but not placed.
    const bound = pods.map((pod, index) => pod.replace("spec:", `spec:\n  nodeName: node-${index % 500}`));
    const placing = Math.max(0, whole - perPod(nodes(500), bound));
    const against = theirs ? `, ${round(theirs / whole)} times less` : "";
    const figure = `${round(whole)} µs per pod for the whole command${against}; placing is ${Math.round(placing)} µs of that`;
    print(`1,000 pods on 500 nodes, ${what}`, figure, "50 times", theirs ? theirs >= 50 * whole : undefined);
  }
}

/** `cluster` makes the input from a count of nodes. */
function ceiling(what, cluster, output) {
  const tenth = succeeding(cluster(500), { output, runs: 5 });
  const whole = succeeding(cluster(5000), { output });
  const ratio = whole.seconds / tenth.seconds;
  const figure = `${round(whole.miB)} MiB, ${round(whole.seconds)} s, ${round(ratio)} times a tenth's ${round(tenth.seconds)} s`;
  print(
    `5,000 nodes and 150,000 pods, ${what}, as ${output}`,
    figure,
    "2 GiB, 15 times",
    whole.miB < 2048 && ratio <= 15,
  );
}

export function run() {
  placing();
  const running = (count) => [nodes(count), pods(30 * count, count)];
  ceiling("bound", (count) => documents(...running(count)), "table");
  ceiling("bound, in one List", (count) => list(...running(count)), "json");
  ceiling("bound, with their controllers and policies", liveCluster, "table");
  ceiling("to place, of 100 Deployments", (count) => documents(nodes(count), deployments(100, 0.3 * count)), "json");
  ceiling("to place, 100 to a Deployment", (count) => documents(nodes(count), deployments(0.3 * count, 100)), "table");
}
