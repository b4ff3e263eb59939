import type { Options } from "./options.js";
import type { Report } from "./report.js";

export type * from "./report.js";
export type { Options };

/** Problems in `text` are the report's diagnostics. It rejects only if an option is wrong or the engine cannot load. */
export function analyze(text: string, options?: Options): Promise<Report>;
