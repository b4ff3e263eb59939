// The browser's storage, which may be forbidden, as in a sandboxed frame, or full.

import type { Texts } from "../files";

export type Area = "localStorage" | "sessionStorage";

/** A text and its settings. The app reads `options` and `open`, and docs/formats.md gives the format. */
export interface Draft extends Texts {
  options?: unknown;
  open?: { baseline?: unknown };
  /** Tells the tabs apart. */
  writer?: string;
}

/**
 * How long a text lasts: for good, until its tab closes, or until a reload. With "all-but-cluster", a reload loses only
 * the cluster's file. web/src/store.rs is the other side.
 */
export type Durability = "stored" | "tab" | "memory" | "all-but-cluster";

/** No browser stores more, and trying would hold the page up. */
export const mayFit = ({ text }: Draft): boolean => text.length <= 16 * 1024 * 1024;

export const isBlank = ({ text }: Draft): boolean => !/\S/.test(text);

export const isDraft = (value: unknown): value is Draft => typeof Object(value).text === "string";

export function read(area: Area, key: string): unknown {
  try {
    return JSON.parse(window[area].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** Whether it was stored. If not, the key keeps its old value. */
export function write(area: Area, key: string, value: object): boolean {
  try {
    window[area].setItem(key, JSON.stringify({ version: 1, ...value }));
    return true;
  } catch {
    return false;
  }
}

export function remove(area: Area, key: string): void {
  try {
    window[area].removeItem(key);
  } catch {
    // Forbidden storage holds nothing.
  }
}

export function hasRoomFor(area: Area, value: object): boolean {
  const fits = write(area, "podcalc.probe", value);
  remove(area, "podcalc.probe");
  return fits;
}

export const randomName = (): string => Math.random().toString(36).slice(2);
