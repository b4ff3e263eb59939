// Times the command on clusters.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { print, round } from "./figures.mjs";
import { backlog, deployments, documents, list, nodes, pods } from "./inputs.mjs";
import { fromRoot, measure } from "./process.mjs";

function succeeding(text, options) {
  const usage = measure(text, options);
  assert.equal(usage.status, 0);
  return usage;
}

function placing() {
  const own = succeeding(documents(nodes(500), backlog(1000)), { runs: 20 }).seconds;
  const { stdout, stderr, status } = spawnSync(fromRoot("tests/oracle/speed.py"), { encoding: "utf8" });
  const what = "Placing 1,000 pods on 500 nodes";
  const figure = `${round(own * 1000)} µs of CPU per pod, reading included`;
  if (status !== 0) return print(what, `${figure}. kube-scheduler did not run: ${stderr?.trim().split("\n").at(-1)}`);
  const theirs = JSON.parse(stdout).cpuMillisecondsPerPod;
  const against = `${round(theirs / own)} times less than kube-scheduler's ${round(theirs * 1000)} µs, API traffic included`;
  print(what, `${figure}; ${against}`, "50 times", theirs >= 50 * own);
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
  ceiling("to place, of 100 Deployments", (count) => documents(nodes(count), deployments(100, 0.3 * count)), "json");
  ceiling("to place, 100 to a Deployment", (count) => documents(nodes(count), deployments(0.3 * count, 100)), "table");
}
