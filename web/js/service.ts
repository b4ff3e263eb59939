// The engine's side of the conversation, in a worker or on the main thread.

import init, { Analyzer, missesInstances, share, supplyInstances, yamlToJson } from "podcalc-engine";
import { type FileEntry, SEPARATOR } from "./files";

export type Task =
  | { name: "view"; question: string }
  | { name: "fix" | "addPool"; request: string }
  | { name: "yaml"; yaml: string }
  | { name: "notes"; lines: number[] }
  | { name: "outline" }
  | { name: "export"; extension: string; question: string }
  | { name: "share"; includeEverything: boolean };

export interface Update {
  /** Absent when it has not changed. */
  cluster?: string;
  /** The files after the cluster's. */
  text: string;
  /** The index of all files, the cluster's included. */
  files?: FileEntry[];
  options: string;
}

export interface Request {
  /** Absent when neither the text nor the options have changed. */
  update?: Update;
  /** Parts of the engine that it started without. Each is sent once. */
  parts: ArrayBuffer[];
  /** The list of instance types, in answer to a reply that missed it. */
  instances?: ArrayBuffer;
  task: Task;
}

interface Answer {
  /** A view is in bytes, and every other answer is text. */
  answer: string | Uint8Array;
  missesInstances: boolean;
  /** How long the analysis and the task took. */
  milliseconds: number;
}

export type Reply = Answer | { failure: string };

export async function startService(wasm: ArrayBuffer): Promise<(request: Request) => Reply> {
  const firstPart = await init({ module_or_path: wasm });
  let analyzer = new Analyzer();
  let input: Update = { cluster: "", text: "", options: "{}" };
  const apply = ({ cluster, text, files, options }: Update): void => {
    const encoder = new TextEncoder();
    if (cluster !== undefined) analyzer.setCluster(encoder.encode(cluster));
    analyzer.update(encoder.encode(text), files, JSON.parse(options));
    input = { cluster: cluster ?? input.cluster, text, files, options };
  };
  const perform = (task: Task): string | Uint8Array => {
    switch (task.name) {
      case "view":
        return analyzer.view(JSON.parse(task.question));
      case "fix":
        return JSON.stringify(analyzer.fix(JSON.parse(task.request)));
      case "addPool":
        return JSON.stringify(analyzer.addPool(JSON.parse(task.request)));
      case "yaml":
        return yamlToJson(task.yaml);
      case "notes":
        return JSON.stringify(analyzer.notes(Uint32Array.from(task.lines)));
      case "outline":
        return JSON.stringify(analyzer.outline());
      case "export":
        if (task.extension === "json") return JSON.stringify(analyzer.report());
        return analyzer.export(task.extension, JSON.parse(task.question));
      case "share": {
        const text = input.cluster ? input.cluster + SEPARATOR + input.text : input.text;
        return JSON.stringify(share(text, input.files, JSON.parse(input.options), task.includeEverything));
      }
    }
  };
  return ({ update, parts, instances, task }) => {
    try {
      // Starting a part puts its functions into the first part's table.
      for (const part of parts) new WebAssembly.Instance(new WebAssembly.Module(part), { primary: firstPart });
      if (instances) {
        supplyInstances(new TextDecoder().decode(instances));
        // Its caches may hold what it worked out without the list.
        analyzer.free();
        analyzer = new Analyzer();
        apply(input);
      }
      const start = performance.now();
      if (update) apply(update);
      const answer = perform(task);
      return { answer, missesInstances: missesInstances(), milliseconds: performance.now() - start };
    } catch (error) {
      return { failure: String(error) };
    }
  };
}
