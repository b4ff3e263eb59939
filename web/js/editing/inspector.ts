// Asks the engine about the text of the app's latest question, so that nothing here starts an analysis of its own.

import type { Engine } from "../engine";
import type { Reply, Task } from "../service";
import type { Text } from "../text";
import type { Note, OutlineEntry } from "./explainer";

export class EngineInspector {
  /** What the app last asked about. `undefined` if the engine failed on it. */
  subject: { text: Text; options: string; isAnswered: boolean } | undefined;

  constructor(private readonly engine: Engine) {}

  /** Lines are as the views give them. It never settles if `asker` asks again before the engine gets to it. */
  async notes(text: Text, lines: number[], asker: object): Promise<Note[] | undefined> {
    // A job that waited behind a slow analysis could be for a text that typing has left behind.
    if (!this.subject?.isAnswered || text !== this.subject.text) return undefined;
    return this.ask({ name: "notes", lines }, asker);
  }

  async outline(): Promise<OutlineEntry[]> {
    return (await this.ask<OutlineEntry[]>({ name: "outline" }, {})) ?? [];
  }

  private async ask<T>(task: Task, asker: object): Promise<T | undefined> {
    if (!this.subject) return undefined;
    const { text, options } = this.subject;
    const reply = await new Promise<Reply>((done) => this.engine.ask({ text, options, task, done }, asker));
    return "answer" in reply ? JSON.parse(reply.answer as string) : undefined;
  }
}
