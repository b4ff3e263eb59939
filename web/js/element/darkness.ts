// Each site has its own switch for dark mode, but every one of them makes the text light.

/** Takes a computed colour, which is `rgb()` unless it was written in a wider space. */
function isLight(colour: string): boolean {
  const [a = 0, b = 0, c = 0] = colour.match(/(?<![\w.-])[\d.]+/g)?.map(Number) ?? [];
  if (colour.startsWith("ok")) return a > 0.6;
  if (colour.startsWith("l")) return a > 53;
  return 0.3 * a + 0.59 * b + 0.11 * c > (colour.startsWith("rgb") ? 128 : 0.5);
}

/** Tells now and after each change, until the returned function is called. */
export function watchDarkness(root: ShadowRoot, tell: (isDark: boolean) => void): () => void {
  // It inherits the host's text colour through a transition, whose end is the event that CSS lacks.
  const probe = root.appendChild(Object.assign(document.createElement("span"), { className: "probe" }));
  const look = () => tell(isLight(getComputedStyle(probe).color));
  probe.addEventListener("transitionend", look);
  // No transition runs while it is hidden, as in a closed tab of the host's.
  const shown = new ResizeObserver(look);
  shown.observe(probe);
  look();
  return () => {
    shown.disconnect();
    probe.remove();
  };
}
