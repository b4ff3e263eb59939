// Times the built worker and its wasm in Node, with no browser around them.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { runInThisContext } from "node:vm";
import yaml from "js-yaml";
import { DIST } from "../harness.mjs";
import { median, print, round } from "./figures.mjs";
import { documents, nodes, pods, podsOfSize } from "./inputs.mjs";

/** Gives a function that analyses a text and makes the page's answer. */
async function startEngine() {
  let reply;
  const self = { postMessage: (message) => (reply = message) };
  runInThisContext(`(self) => {${await readFile(join(DIST, "worker.js"), "utf8")}}`)(self);
  await self.onmessage({ data: await readFile(join(DIST, "podcalc-wasm_bg.wasm")) });
  return (text) => {
    self.onmessage({ data: { update: { text, options: "{}" }, task: { name: "view", question: "{}" } } });
    if ("failure" in reply) throw new Error(reply.failure);
  };
}

/** The milliseconds of each of `runs`, after as many again for the compiler to settle. */
function timed(runs, work, prepare = (run) => run) {
  const samples = Array.from({ length: 2 * runs }, (_, run) => {
    const input = prepare(run);
    const start = performance.now();
    work(input);
    return performance.now() - start;
  });
  return samples.slice(runs);
}

export async function run() {
  const analyze = await startEngine();
  const fresh = (text) => () => {
    analyze("");
    return text;
  };
  const one = median(timed(1000, analyze, fresh(documents(pods(1), nodes(1)))));
  print("One pod and one node", `${round(one)} ms`, "under 1 ms", one < 1);

  const text = documents(podsOfSize(5e6));
  // The best run of each, since the garbage collector slows js-yaml at random.
  const baseline = Math.min(...timed(5, () => yaml.loadAll(text)));
  const against = (what, samples, most) => {
    const time = Math.min(...samples);
    const figure = `${round(time)} ms, ${round(time / baseline)} times js-yaml's ${round(baseline)} ms`;
    print(what, figure, `${most} times`, time <= most * baseline);
  };
  against("5 MB of pods", timed(5, analyze, fresh(text)), 2);
  // Flat, as the worker receives it.
  const edited = (run) => Buffer.from(text.replace("cpu: 100m", `cpu: ${200 + run}m`)).toString();
  against("5 MB of pods, after a one-line edit", timed(5, analyze, edited), 0.25);
}
