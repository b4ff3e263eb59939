// Times the command on clusters.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { print, round } from "./figures.mjs";
import { backlog, chart, documents, live, nodes, times, urgent } from "./inputs.mjs";
import { fromRoot, measure } from "./process.mjs";

const TURNS = 5;

function succeeding(text, options) {
  const usage = measure(text, options);
  assert.equal(usage.status, 0);
  return usage;
}

/** Its CPU for each pod in µs, or `undefined` if it did not run. */
function kubeScheduler() {
  const { stdout, stderr, status } = spawnSync(fromRoot("tests/oracle/speed.py"), { encoding: "utf8" });
  if (status !== 0) {
    print("kube-scheduler", `did not run: ${stderr?.trim().split("\n").at(-1)}`);
    return undefined;
  }
  return 1000 * JSON.parse(stdout).cpuMillisecondsPerPod;
}

/** The two programs take turns, because a machine's speed drifts. */
function placing() {
  const alike = backlog(1000);
  const unlike = alike.map((pod, index) => pod.replace("512Mi", `${12 + index}Mi`));
  const perPod = (pods) => 1000 * succeeding(documents(nodes(500), pods), { runs: 30 }).seconds;
  const turns = times(TURNS, () => ({ alike: perPod(alike), theirs: kubeScheduler(), unlike: perPod(unlike) }));
  const meanOf = (name) => turns.reduce((sum, turn) => sum + turn[name], 0) / TURNS;
  const theirs = meanOf("theirs");
  if (theirs) print("kube-scheduler", `${round(theirs)} µs of CPU per pod, API traffic included`);
  for (const [name, what] of Object.entries({ alike: "as kube-scheduler had them", unlike: "no two alike" })) {
    const ours = meanOf(name);
    const against = theirs ? `, ${round(theirs / ours)} times less` : "";
    const figure = `${round(ours)} µs per pod for the whole command${against}`;
    print(`1,000 pods on 500 nodes, ${what}`, figure, "100 times", theirs ? theirs >= 100 * ours : undefined);
  }
}

/** `shape` makes the input from a count of nodes. */
function growth(shape, most) {
  const sizes = [30, 300, 3000].map((count) => ({
    count,
    ...succeeding(shape(count), { output: "csv", runs: Math.min(30, 3000 / count) }),
  }));
  for (const [index, large] of sizes.slice(1).entries()) {
    const small = sizes[index];
    const ratio = large.seconds / small.seconds;
    const figure = `${round(large.seconds)} s against ${round(small.seconds)} s, ${round(ratio)} times; ${round(large.miB)} MiB`;
    print(`${shape.name} ${large.count} against ${small.count}, as CSV`, figure, `${most} times`, ratio <= most);
  }
}

function ceiling() {
  const text = live(5000, 6);
  const calls = {
    "as JSON": { output: "json" },
    "compared with itself after one edit": { changed: text.replace("cpu: 100m", "cpu: 101m") },
  };
  for (const [what, call] of Object.entries(calls)) {
    const { seconds, miB } = succeeding(text, { ...call, flags: "--brief-fit" });
    const figure = `${round(seconds)} s, ${round(miB)} MiB`;
    print(`5,000 nodes and 150,000 live pods, ${what}`, figure, "30 s, 2 GiB", seconds < 30 && miB < 2048);
  }
}

export function run() {
  placing();
  growth(live, 15);
  growth(chart, 30);
  growth(urgent, 30);
  ceiling();
}
