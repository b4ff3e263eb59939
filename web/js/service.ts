// The engine's side of the conversation, in a worker or on the main thread.

import init, { Analyzer } from "podcalc-engine";

export interface Request {
  /** Absent when neither the text nor the options have changed. */
  update?: { text: string; options: string };
  question: string;
}

export type Reply = { answer: string } | { failure: string };

export async function startService(wasm: ArrayBuffer): Promise<(request: Request) => Reply> {
  await init({ module_or_path: wasm });
  const analyzer = new Analyzer();
  return ({ update, question }) => {
    try {
      if (update) analyzer.update(update.text, JSON.parse(update.options));
      return { answer: analyzer.view(question) };
    } catch (error) {
      return { failure: String(error) };
    }
  };
}
