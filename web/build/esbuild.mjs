// Bundles one entry with wasm-bindgen's glue, which Trunk has left in its staging folder.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const staging = process.env.TRUNK_STAGING_DIR;
if (!staging) throw new Error("Run `cargo xtask dist` or `trunk build`, which call this script.");

/** @param {string} name */
export const staged = (name) => join(staging, name);

/** @param {string} path relative to web/ */
export const source = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/**
 * @param {string} entry a path under web/
 * @param {Record<string, unknown>} constants
 * @param {"iife" | "esm"} format classic by default, because a module cannot start from file://
 * @returns {Promise<string>}
 */
export async function bundle(entry, constants = {}, format = "iife") {
  const { outputFiles } = await build({
    entryPoints: [source(entry)],
    alias: { "podcalc-app": staged("podcalc-web.js"), "podcalc-engine": staged("podcalc-wasm.js") },
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    external: ["node:*"],
    bundle: true,
    minify: true,
    write: false,
    format,
    target: "es2022",
    // The glue finds its wasm through import.meta only when it is given none.
    logOverride: { "empty-import-meta": "silent" },
  });
  return outputFiles.map((file) => file.text).join("");
}

/** @param {string} path relative to web/ */
export const readSource = (path) => readFile(source(path), "utf8");
