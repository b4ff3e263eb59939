// The script of index.html.

import { setExtrasSource } from "./editing/extras-source";
import * as shared from "./editing/shared";
import { load, versioned } from "./load";
import { run } from "./window";

const beside = (file: string): URL => new URL(file, location.href);

setExtrasSource(async () => (await import(versioned(beside("extras.js")))).default(shared));
run(
  load({ engine: beside("podcalc-wasm_bg.wasm"), app: beside("podcalc-web_bg.wasm"), worker: beside("worker.js") }),
  beside("embed.js").href,
);
