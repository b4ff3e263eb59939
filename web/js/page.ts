// Starts the page. Everything is fetched here, at once, so that the network is not needed afterwards.

import initApp, { mount } from "podcalc-app";
import { Engine } from "./engine";
import { Host } from "./host";

const versioned = (file: string): string => `${file}?${BUILD_ID}`;

async function download(file: string): Promise<ArrayBuffer> {
  const response = await fetch(versioned(file));
  if (!response.ok) throw new Error(`${file} gave ${response.status}`);
  return response.arrayBuffer();
}

async function start(element: HTMLElement): Promise<void> {
  const [engine] = await Promise.all([
    download("podcalc-wasm_bg.wasm").then((wasm) => new Engine(wasm, versioned("worker.js"))),
    download("podcalc-web_bg.wasm").then((wasm) => initApp({ module_or_path: wasm })),
  ]);
  // Under a strict CSP, CodeMirror's styles pass only in a shadow root.
  const root = element.attachShadow({ mode: "open" });
  const styles = new CSSStyleSheet();
  styles.replaceSync(STYLES);
  root.adoptedStyleSheets = [styles];
  element.replaceChildren();
  mount(root.appendChild(document.createElement("div")), new Host(engine));
}

const element = document.getElementById("podcalc");
const notice = element?.querySelector(".notice");
if (element && notice) {
  notice.textContent = "Loading podcalc…";
  start(element).catch((error: unknown) => {
    notice.textContent = `podcalc could not start (${String(error)}). Reload to try again.`;
  });
}
