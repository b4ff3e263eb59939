// The script of index.html.

import { load } from "./load";
import { run } from "./window";

const beside = (file: string): URL => new URL(file, location.href);

run(
  load({ engine: beside("podcalc-wasm_bg.wasm"), app: beside("podcalc-web_bg.wasm"), worker: beside("worker.js") }),
  beside("embed.js").href,
);
