// <pod-calc>. Its children stay as they are, and show until it has started or if it cannot.

import { type Calculator, shadowOf, startCalculator } from "../calculator";
import type { Engine } from "../engine";
import { type Texts, withoutCluster } from "../files";
import type { Draft } from "../keeping/storage";
import { load } from "../load";
import { watchDarkness } from "./darkness";
import { fetchText, textWithin } from "./source";

let sharedEngine: Promise<Engine> | undefined;

function engine(): Promise<Engine> {
  // Spelled out in full, which is how bundlers find files to copy.
  sharedEngine ??= load({
    script: import.meta.url,
    engine: new URL("./podcalc-wasm_bg.wasm", import.meta.url),
    instances: new URL("./instances.csv", import.meta.url),
    app: new URL("./podcalc-web_bg.wasm", import.meta.url),
    worker: new URL("./worker.js", import.meta.url),
  }).catch((error: unknown) => {
    sharedEngine = undefined;
    throw error;
  });
  return sharedEngine;
}

function objectIn(element: HTMLElement, attribute: string): object {
  try {
    return { ...JSON.parse(element.getAttribute(attribute) || "{}") };
  } catch {
    throw new Error(`its ${attribute} attribute is not JSON`);
  }
}

function optionsOf(element: HTMLElement): object {
  const release = element.getAttribute("release");
  return { ...objectIn(element, "options"), ...(release && { kubernetes: release }) };
}

export const ATTRIBUTES = [
  "src",
  "cluster",
  "compact",
  "views",
  "release",
  "options",
  "workload",
  "open",
  "theme",
  "readonly",
];

export function definePodCalc(): void {
  class PodCalc extends HTMLElement {
    static observedAttributes = ATTRIBUTES;

    #calculator: Calculator | undefined;
    /** The reader's edits and baseline outlast a move in the document and a change of attribute. */
    #texts: Texts | undefined;
    #compared: Draft["open"];
    /** Counts stops, so that a start that was overtaken gives up. */
    #turn = 0;
    #isHostDark = false;
    #hasBeenInView = false;
    #stopWatching: (() => void) | undefined;
    #inView = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        this.#inView.disconnect();
        this.#hasBeenInView = true;
        void this.#start();
      },
      { rootMargin: "200px" },
    );

    connectedCallback(): void {
      shadowOf(this).replaceChildren(document.createElement("slot"));
      if (!this.#hasBeenInView) {
        this.#inView.observe(this);
        return;
      }
      // Its YAML would make the host's page longer until it came into view again. Changes in one task start it once.
      const turn = this.#turn;
      queueMicrotask(() => turn === this.#turn && void this.#start());
    }

    disconnectedCallback(): void {
      this.#turn++;
      this.#inView.disconnect();
      this.#stopWatching?.();
      const last = this.#calculator?.stop();
      if (last)
        [this.#texts, this.#compared] = [{ text: last.text, files: last.files }, { baseline: last.open?.baseline }];
      this.#calculator = this.#stopWatching = undefined;
    }

    attributeChangedCallback(name: string, before: string | null, now: string | null): void {
      if (before === now || !this.shadowRoot) return;
      if (name === "theme") {
        this.#paint();
        return;
      }
      this.disconnectedCallback();
      if (name === "src") this.#texts = undefined;
      if (name === "cluster") this.#texts &&= withoutCluster(this.#texts);
      if (name === "open") this.#compared = undefined;
      if (this.isConnected) this.connectedCallback();
    }

    async #start(): Promise<void> {
      const [turn, root, clusterAddress] = [this.#turn, shadowOf(this), this.getAttribute("cluster")];
      try {
        const [running, texts, publishedCluster] = await Promise.all([
          engine(),
          this.#texts ?? this.#ownTexts(),
          clusterAddress ? fetchText(clusterAddress) : undefined,
        ]);
        if (turn !== this.#turn) return;
        const setup = {
          embedded: true,
          link: JSON.stringify({
            ...texts,
            options: optionsOf(this),
            open: { ...objectIn(this, "open"), ...this.#compared },
          }),
          workload: this.getAttribute("workload") || undefined,
          views: this.getAttribute("views") ?? "",
          readOnly: this.hasAttribute("readonly"),
        };
        const onReport = (detail: unknown) =>
          this.dispatchEvent(new CustomEvent("podcalc-report", { detail, bubbles: true, composed: true }));
        root.replaceChildren();
        this.#calculator = startCalculator(root, running, setup, { onReport, publishedCluster });
        this.#calculator.frame.className = this.hasAttribute("compact") ? "element compact" : "element";
        // Docs sites bind plain keys, such as `s` for search, and cannot see that the reader is typing in here.
        for (const type of ["keydown", "keypress", "keyup"])
          this.#calculator.frame.addEventListener(type, (event) => event.stopPropagation());
        this.#stopWatching = watchDarkness(root, (isDark) => {
          this.#isHostDark = isDark;
          this.#paint();
        });
      } catch (error) {
        if (turn !== this.#turn) return;
        const notice = Object.assign(document.createElement("p"), { className: "failed", role: "alert" });
        notice.textContent = `podcalc could not start: ${error instanceof Error ? error.message : error}.`;
        root.replaceChildren(document.createElement("slot"), notice);
      }
    }

    async #ownTexts(): Promise<Texts> {
      const src = this.getAttribute("src");
      return { text: src ? await fetchText(src) : textWithin(this) };
    }

    #paint(): void {
      const chosen = this.getAttribute("theme");
      const theme = chosen === "light" || chosen === "dark" ? chosen : this.#isHostDark ? "dark" : "light";
      this.#calculator?.frame.setAttribute("data-theme", theme);
    }
  }
  customElements.define("pod-calc", PodCalc);
}
