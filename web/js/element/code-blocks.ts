// Turns a site's own code blocks into calculators.

import { ATTRIBUTES } from "./pod-calc";

/** Wraps each match in a `<pod-calc>`, once. A block's `data-views` becomes `views`, and so on. */
export function upgradeCodeBlocks(selector = ".podcalc"): void {
  for (const marked of document.querySelectorAll(selector)) {
    // Generators put the mark on the `<code>`, on the `<pre>` or on a box around them.
    const block = marked.closest("pre") ?? marked;
    if (block.closest("pod-calc") || !(block.matches("pre") || block.querySelector("pre"))) continue;
    const calculator = document.createElement("pod-calc");
    for (const name of ATTRIBUTES) {
      const value = marked.getAttribute(`data-${name}`);
      if (value !== null) calculator.setAttribute(name, value);
    }
    block.replaceWith(calculator);
    calculator.append(block);
  }
}
