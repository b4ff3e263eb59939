// What bundle.mjs supplies: wasm-bindgen's glue for both wasm files, and three constants.

declare module "podcalc-engine" {
  export default function init(source: { module_or_path: BufferSource }): Promise<unknown>;
  export class Analyzer {
    update(text: string, options: unknown): void;
    view(question: string): string;
  }
}

declare module "podcalc-app" {
  export default function init(source: { module_or_path: BufferSource }): Promise<unknown>;
  export function mount(parent: Element, host: import("./host").Host): void;
}

declare const WORKER_SOURCE: string;
declare const STYLES: string;
/** Changes with the wasm files and the worker, so that no cache pairs them with another build's script. */
declare const BUILD_ID: string;
