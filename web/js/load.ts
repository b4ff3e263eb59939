// Fetches both wasm files and the worker at once, so that the network is not needed afterwards.

import initApp from "podcalc-app";
import { Engine } from "./engine";

export function versioned(file: URL): string {
  if (file.protocol.startsWith("http")) file.search ||= BUILD_ID;
  return file.href;
}

async function download(file: URL): Promise<ArrayBuffer> {
  const response = await fetch(versioned(file));
  if (!response.ok) throw new Error(`${file.pathname} gave ${response.status}`);
  return response.arrayBuffer();
}

export async function load(files: { engine: URL; app: URL; worker: URL }): Promise<Engine> {
  const [engine] = await Promise.all([
    download(files.engine).then((wasm) => new Engine(wasm, versioned(files.worker))),
    download(files.app).then((wasm) => initApp({ module_or_path: wasm })),
  ]);
  return engine;
}
