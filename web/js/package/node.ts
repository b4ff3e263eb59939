import { readFile } from "node:fs/promises";
import { analyzeWith } from "./analyze";

export const analyze = analyzeWith(() => readFile(new URL("./podcalc-wasm_bg.wasm", import.meta.url)));
