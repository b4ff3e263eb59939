// Runs the release build of the command under GNU time, with a cap on time and memory.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const fromRoot = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const COMMAND = process.env.PODCALC ?? fromRoot("target/command/podcalc");

/** CPU seconds for one run, the peak resident MiB and the exit status. With `changed`, it runs `podcalc diff`. */
export function measure(
  text,
  { output = "table", flags = "", changed, runs = 1, capSeconds = 600, capMiB = 8192 } = {},
) {
  const folder = mkdtempSync(join(tmpdir(), "podcalc-bench-"));
  const [input, other, usage] = ["input.yaml", "changed.yaml", "usage"].map((name) => join(folder, name));
  try {
    writeFileSync(input, text);
    if (changed) writeFileSync(other, changed);
    const call = `"$0" ${changed ? 'diff "$1" "$2"' : '"$1"'} --output ${output} ${flags}`;
    const script = `ulimit -v ${capMiB * 1024} -t ${capSeconds}; for _ in $(seq ${runs}); do ${call}; done`;
    const { status, error } = spawnSync(
      "time",
      ["-qo", usage, "-f", "%U %S %M", "bash", "-c", script, COMMAND, input, other],
      { stdio: "ignore" },
    );
    if (error) throw new Error("this benchmark needs GNU time", { cause: error });
    const [user, system, kiB] = readFileSync(usage, "utf8").split(" ").map(Number);
    return { seconds: (user + system) / runs, miB: kiB / 1024, status };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
