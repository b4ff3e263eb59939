// Runs the command that is its argument on typical input. `cargo xtask command` optimises for what runs here.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { chart, documents, live, nodes, pods, times, urgent } from "./inputs.mjs";

const EXAMPLES = new URL("../../../web/examples/", import.meta.url);
const CALLS = [
  ["--output", "table"],
  ["--output", "csv"],
  ["--output", "json", "--brief-fit"],
];

/** In flow style, which the parser reads with other code than the block style of the clusters. */
const terse = (index) => `apiVersion: v1
kind: Pod
metadata: {name: job-${index}, namespace: batch, labels: {team: t${index % 9}}}
spec:
  containers:
    - name: main
      image: "example.com/job:${index % 7}"
      args: [run, "--shard", s${index}]
      resources: {requests: {cpu: ${100 + (index % 13) * 25}m, memory: ${64 + (index % 31) * 32}Mi}, limits: {memory: 2Gi}}
`;

const examples = readdirSync(EXAMPLES).map((name) => readFileSync(new URL(name, EXAMPLES), "utf8"));
const clusters = [
  live(100),
  chart(200),
  urgent(100),
  documents(nodes(300), pods(2000)),
  documents(nodes(800), times(4000, terse)),
];
for (const input of [...examples, ...clusters]) {
  for (const flags of CALLS) {
    const { status, error } = spawnSync(process.argv[2], ["-", ...flags], {
      input,
      stdio: ["pipe", "ignore", "ignore"],
    });
    assert.equal(status, 0, error ?? `podcalc ${flags.join(" ")} failed on:\n${input.slice(0, 200)}`);
  }
}
