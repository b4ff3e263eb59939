// One running calculator, in a shadow root. Under a strict CSP, CodeMirror's styles pass only in one.

import { mount } from "podcalc-app";
import type { Engine } from "./engine";
import { keepFocus, rememberFocus, restoreFocus } from "./focus";
import { Host, type Surroundings } from "./host";
import type { Draft } from "./keeping/storage";
import { ignoreRepeats } from "./repeats";

/** web/src/setup.rs is the other side. */
export interface Setup {
  embedded?: boolean;
  link?: string;
  error?: string;
  lesson?: string;
  builtInLessons?: string;
  course?: string;
  presenting?: boolean;
  views?: string;
  workload?: string;
  readOnly?: boolean;
  hasManual?: boolean;
}

export interface Calculator {
  frame: HTMLElement;
  /** Saves what is not saved yet. */
  flush(): void;
  /** Gives the text and its settings as they last were. */
  stop(): Draft | undefined;
}

let styles: CSSStyleSheet | undefined;

export function shadowOf(element: HTMLElement): ShadowRoot {
  if (element.shadowRoot) return element.shadowRoot;
  if (!styles) {
    styles = new CSSStyleSheet();
    styles.replaceSync(STYLES);
  }
  const root = element.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [styles];
  return root;
}

export function startCalculator(root: ShadowRoot, engine: Engine, setup: Setup, around: Surroundings): Calculator {
  const frame = root.appendChild(document.createElement("div"));
  const host = new Host(engine, around);
  ignoreRepeats(frame);
  keepFocus(frame);
  const app = mount(frame, host, JSON.stringify(setup));
  restoreFocus(root);
  return {
    frame,
    flush: () => host.store.flush(),
    stop() {
      rememberFocus(root);
      const last = host.close();
      app.unmount();
      frame.remove();
      return last;
    },
  };
}
