// Runs the command that is its argument on typical input. `cargo xtask command` optimises for what runs here.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { chart, documents, live, nodes, pods, urgent } from "./inputs.mjs";

const EXAMPLES = new URL("../../../web/examples/", import.meta.url);
const CALLS = [
  ["--output", "table"],
  ["--output", "csv"],
  ["--output", "json", "--brief-fit"],
];

const examples = readdirSync(EXAMPLES).map((name) => readFileSync(new URL(name, EXAMPLES), "utf8"));
const clusters = [live(100), chart(200), urgent(100), documents(nodes(300), pods(2000))];
for (const input of [...examples, ...clusters]) {
  for (const flags of CALLS) {
    const { status, error } = spawnSync(process.argv[2], ["-", ...flags], {
      input,
      stdio: ["pipe", "ignore", "ignore"],
    });
    assert.equal(status, 0, error ?? `podcalc ${flags.join(" ")} failed on:\n${input.slice(0, 200)}`);
  }
}
