// What the Yew app needs from JavaScript. web/src/host.rs is the other side.

import { Editor } from "./editor";
import type { Engine } from "./engine";

export class Host {
  constructor(private readonly engine: Engine) {}

  createEditor(parent: HTMLElement, text: string, onChange: (replaced: boolean) => void): Editor {
    return new Editor(parent, text, onChange);
  }

  /** The text goes from the editor to the engine without passing through the app. */
  ask(editor: Editor, options: string, question: string, done: (answer?: string, failure?: string) => void): void {
    this.engine.ask({
      text: editor.document,
      options,
      question,
      done: (reply) => ("answer" in reply ? done(reply.answer) : done(undefined, reply.failure)),
    });
  }

  /** Falls back to a selection where the clipboard is forbidden, as on plain HTTP. */
  async copy(source: HTMLElement): Promise<boolean> {
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      return true;
    } catch {
      getSelection()?.selectAllChildren(source);
      return false;
    }
  }
}
