// embed.js, which is also the package's `podcalc/element`.

import { definePodCalc } from "./element/pod-calc";

export { upgradeCodeBlocks } from "./element/code-blocks";

// A site generator may import this on the server too.
if (globalThis.customElements && !customElements.get("pod-calc")) definePodCalc();
