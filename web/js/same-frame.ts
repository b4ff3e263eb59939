// A second engine, on the main thread, for the keystrokes that are quick to answer.
//
// A browser paints a keystroke before it delivers a worker's reply, so that reply always costs a further frame, and the
// hints a third. From here, the typed letter, the answer and the hints are painted together.

import { Conversation, type Query } from "./conversation";
import { type Reply, type Request, startService } from "./service";
import { STALL_MS, TypingPace } from "./typing-pace";

export class SameFrameEngine {
  readonly pace = new TypingPace();
  private readonly conversation = new Conversation();
  private hasBeenStarted = false;
  private serve: ((request: Request) => Reply) | undefined;

  constructor(private readonly wasm: ArrayBuffer) {}

  /** `undefined` if the query is for the worker. */
  answer(query: Query, laterParts: ArrayBuffer[]): Reply | undefined {
    const isForHints = query.task.name === "notes" && this.conversation.hasAnalysed(query);
    if (!isForHints && !this.pace.isQuickKeystroke(query)) return undefined;
    if (!this.hasBeenStarted) void this.start();
    const reply = this.serve?.(this.conversation.requestFor(query, laterParts));
    if (!reply) return undefined;
    // Unlike a worker, it cannot start again. So whatever goes wrong leaves the rest of the visit to the worker.
    const isUsable = "answer" in reply && !reply.missesInstances;
    if (!isUsable || reply.milliseconds >= STALL_MS) this.serve = undefined;
    return isUsable ? reply : undefined;
  }

  private async start(): Promise<void> {
    this.hasBeenStarted = true;
    this.serve = await startService(this.wasm).catch(() => undefined);
  }
}
