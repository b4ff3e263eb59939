import { analyzeWith } from "./analyze";

export const analyze = analyzeWith(async () => {
  const response = await fetch(new URL("./podcalc-wasm_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gave ${response.status}`);
  return response.arrayBuffer();
});
