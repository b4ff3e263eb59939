// `cargo xtask bench [group...]` runs this. docs/performance.md has the method.

import { cpus, loadavg } from "node:os";

const GROUPS = ["engine", "page", "command", "limits"];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : GROUPS;
if (!chosen.every((group) => GROUPS.includes(group))) {
  console.error(`The groups are ${GROUPS.join(", ")}.`);
  process.exit(2);
}
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, load ${loadavg()[0]}`);
for (const group of chosen) await (await import(`./${group}.mjs`)).run();
