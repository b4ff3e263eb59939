// The editor's features that can come after the first answer. build/extras.mjs makes a script of them for the page.

import { openSearchPanel, search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import { button } from "../dom";
import type { Explainer } from "../explainer";
import { completion } from "./completion";
import { hover } from "./hover";
import { Outline } from "./outline";

/** Adds their buttons to `controls`, and gives what each file's state needs. */
export function createExtras(view: EditorView, explainer: Explainer, controls: HTMLElement): Extension {
  const outline = new Outline(explainer);
  controls.prepend(
    outline.button,
    button(() => openSearchPanel(view), "Find"),
  );
  controls.after(outline.panel);
  // The others are for several cursors, which this editor does not have.
  const keys = searchKeymap.filter(({ key }) => key !== "Mod-d" && key !== "Mod-Shift-l");
  return [search({ top: true }), keymap.of(keys), hover(explainer), view.state.readOnly ? [] : completion];
}
