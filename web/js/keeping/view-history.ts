// The open view in each entry of the tab's history, so that Back and Forward move between views.

export class ViewHistory {
  /** An entry with another fragment is another link's, and opens a calculator of its own. */
  private readonly fragment = location.hash;

  remember(view: string, before?: string): void {
    if (location.hash !== this.fragment) return;
    try {
      history.replaceState({ ...history.state, view: before ?? view }, "");
      if (before !== undefined && before !== view) history.pushState({ ...history.state, view }, "");
    } catch {
      // A browser limits how often this may be done. The view is still on screen.
    }
  }

  follow(onView: (view: string) => void, signal: AbortSignal): void {
    const restore = (): void => {
      const view: unknown = history.state?.view;
      if (location.hash === this.fragment && typeof view === "string") onView(view);
    };
    addEventListener("popstate", restore, { signal });
  }
}
