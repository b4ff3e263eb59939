// Where the editor gets its extras: search, completion, tooltips and the outline. The first answer needs none of them,
// so the page fetches them after it. The element and the single file have them built in.

import type { createExtras } from "./extras/index";

type Source = () => Promise<typeof createExtras>;

let source: Source | undefined;

export function setExtrasSource(given: Source): void {
  source = given;
}

/** `undefined` if they could not be fetched. The editor works without them. */
export const loadExtras = async (): Promise<typeof createExtras | undefined> => source?.().catch(() => undefined);
