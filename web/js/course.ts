// A teacher's file of lessons, which `?lessons=` names. docs/lessons.md describes it.

import type { Engine } from "./engine";

const MAX_LENGTH = 1024 * 1024;

/** `course` has one lesson in JSON on each line, for web/src/lessons/catalog.rs to check. */
type Loaded = { course?: string; error?: string };

async function download(address: string): Promise<string> {
  const url = new URL(address, location.href);
  if (!location.protocol.startsWith("http")) throw new Error("Lessons load only when podcalc is on a web server.");
  if (url.origin !== location.origin) throw new Error("The file must be on the same site as this page.");
  // The mode also refuses a redirect to another site. A teacher who edits the file sees the edit on reload.
  const response = await fetch(url, { mode: "same-origin", cache: "no-cache" }).catch(() => undefined);
  if (!response) throw new Error("The server did not answer, or it redirected to another site.");
  if (response.status === 404) throw new Error("The server has no such file (404).");
  if (!response.ok) throw new Error(`The server answered with status ${response.status}.`);
  const text = await response.text();
  if (text.length > MAX_LENGTH) throw new Error("The file is larger than 1 MiB.");
  // Many servers answer with their front page when a file is missing.
  if (/^\s*</.test(text)) throw new Error("The server sent a web page, not YAML. Check the file's address.");
  return text;
}

function parse(engine: Engine, yaml: string): Promise<unknown> {
  return new Promise((resolve, reject) =>
    engine.ask({
      text: "",
      options: "{}",
      task: { name: "yaml", yaml },
      done: (reply) =>
        "answer" in reply ? resolve(JSON.parse(reply.answer as string)) : reject(new Error(reply.failure)),
    }),
  );
}

const isMap = (value: unknown): boolean => typeof value === "object" && value !== null && !Array.isArray(value);

function asLines(content: unknown): string {
  const lessons: unknown[] = Array.isArray(content) ? content : [content];
  if (lessons.length === 0 || !lessons.every(isMap)) {
    throw new Error("The file must hold one lesson, or a list of lessons.");
  }
  return lessons.map((lesson) => JSON.stringify(lesson)).join("\n");
}

/** Gives nothing without an address. */
export async function loadCourse(engine: Engine, address: string | null): Promise<Loaded> {
  if (!address) return {};
  try {
    return { course: asLines(await parse(engine, await download(address))) };
  } catch (error) {
    return { error: `The lessons in ${address} could not be loaded. ${(error as Error).message}` };
  }
}
