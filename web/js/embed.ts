// embed.js, which is also the package's `podcalc/element`.

import { createExtras } from "./editing/extras/index";
import { setExtrasSource } from "./editing/extras-source";
import { definePodCalc } from "./element/pod-calc";

export { upgradeCodeBlocks } from "./element/code-blocks";

setExtrasSource(async () => createExtras);

// A site generator may import this on the server too.
if (globalThis.customElements && !customElements.get("pod-calc")) definePodCalc();
