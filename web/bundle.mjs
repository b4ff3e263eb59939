// Trunk runs this once both wasm files are built. It bundles their glue with the editor and the styles.

import { createHash } from "node:crypto";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const staging = process.env.TRUNK_STAGING_DIR;
if (!staging) throw new Error("Run `cargo xtask dist` or `trunk build`, which call this script.");

/** @param {string} name */
const staged = (name) => join(staging, name);

/**
 * @param {string} entry a path under web/
 * @param {Record<string, string>} constants
 * @returns {Promise<string>}
 */
async function bundle(entry, constants = {}) {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL(entry, import.meta.url))],
    alias: { "podcalc-app": staged("podcalc-web.js"), "podcalc-engine": staged("podcalc-wasm.js") },
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    bundle: true,
    minify: true,
    write: false,
    // Classic scripts, because a module worker cannot start from file://.
    format: "iife",
    target: "es2022",
    // The glue finds its wasm through import.meta only when it is given none.
    logOverride: { "empty-import-meta": "silent" },
  });
  return outputFiles.map((file) => file.text).join("");
}

const worker = await bundle("js/worker.ts");
const wasm = await Promise.all(["podcalc-web_bg.wasm", "podcalc-wasm_bg.wasm"].map((name) => readFile(staged(name))));
const constants = {
  WORKER_SOURCE: worker,
  STYLES: await bundle("styles/app.css"),
  BUILD_ID: createHash("sha256").update(Buffer.concat(wasm)).update(worker).digest("hex").slice(0, 12),
};
await writeFile(staged("worker.js"), worker);
await writeFile(staged("page.js"), await bundle("js/page.ts", constants));
await Promise.all(["podcalc-web.js", "podcalc-wasm.js"].map((glue) => rm(staged(glue))));
