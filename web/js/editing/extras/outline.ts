// The list of objects in all files. Choosing one goes to its line.

import { button, element } from "../dom";
import type { Explainer, OutlineEntry } from "../explainer";

const MOST_LISTED = 100;

export class Outline {
  readonly button = button(() => (this.panel.hidden ? this.open() : this.close()), "Outline");
  private readonly filter = element("input", {
    type: "search",
    placeholder: "Kind or name",
    ariaLabel: "Find an object",
  });
  private readonly list = element("ul", { className: "outline-list", ariaLabel: "Objects" });
  readonly panel = element("div", { className: "outline", hidden: true }, this.filter, this.list);
  private entries: OutlineEntry[] = [];

  constructor(private readonly explainer: Explainer) {
    this.button.ariaExpanded = "false";
    this.filter.oninput = () => this.draw();
    this.panel.onkeydown = (event) => this.onKey(event);
  }

  private async open(): Promise<void> {
    this.entries = await this.explainer.outline();
    this.filter.value = "";
    this.draw();
    this.panel.hidden = false;
    this.button.ariaExpanded = "true";
    this.filter.focus();
    // Its lines would be wrong after an edit, so it closes as soon as the visitor turns to anything else.
    this.panel.getRootNode().addEventListener("focusin", this.closeIfLeft);
  }

  private readonly closeIfLeft = ({ target }: Event): void => {
    if (target !== this.button && !this.panel.contains(target as Node)) this.close();
  };

  private close(): void {
    this.panel.hidden = true;
    this.button.ariaExpanded = "false";
    this.panel.getRootNode().removeEventListener("focusin", this.closeIfLeft);
  }

  private draw(): void {
    const words = this.filter.value.toLowerCase().split(/\s+/);
    const matches = ({ kind, name }: OutlineEntry) =>
      words.every((word) => `${kind} ${name}`.toLowerCase().includes(word));
    const found = this.entries.filter(matches);
    const items = found.slice(0, MOST_LISTED).map(({ kind, name, line }) => {
      const goTo = () => {
        this.close();
        this.explainer.goTo(line);
      };
      return element("li", {}, button(goTo, element("span", { className: "aside" }, kind), ` ${name}`));
    });
    const remark = (text: string) => items.push(element("li", { className: "aside" }, text));
    if (found.length === 0) remark(this.entries.length > 0 ? "No object matches." : "No object was read.");
    if (found.length > MOST_LISTED) remark(`${found.length - MOST_LISTED} more. Type a name to find one.`);
    this.list.replaceChildren(...items);
  }

  private onKey(event: KeyboardEvent): void {
    const stops = [this.filter, ...this.list.querySelectorAll("button")];
    const at = stops.indexOf(event.target as HTMLInputElement);
    if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Enter" && at === 0) stops[1]?.click();
    else if (event.key === "Escape") {
      this.close();
      this.button.focus();
    } else return;
    event.preventDefault();
  }
}
