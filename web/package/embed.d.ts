import type { Report } from "./report.js";

/** Wraps each code block that matches `selector`, by default `.podcalc`, in a `<pod-calc>`. */
export function upgradeCodeBlocks(selector?: string): void;

declare global {
  interface GlobalEventHandlersEventMap {
    "podcalc-report": CustomEvent<Report>;
  }
}
