// A link's fragment, to and from the JSON that web/src/link.rs reads. docs/formats.md gives the format.

import { deflate, fromBase64, inflate, toBase64Url } from "./bytes";
import { MAX_TEXT_LENGTH } from "./engine";

const CUT_SHORT =
  "This link is cut short or damaged, which chat tools do to long ones. Ask for it again, or for the YAML as a file.";
const TOO_LARGE = "This link holds more than the 64 MiB that the page takes, so it was not opened.";
const TOO_NEW = "This link was made by a newer podcalc. Reload, or ask whoever runs this copy to update it.";
const BAD_ENCODING = "This link is cut short, or its YAML is not percent-encoded. Write each % in the text as %25.";

export async function pack(link: string): Promise<string> {
  return `#v1=${toBase64Url(await deflate(link))}`;
}

/** Gives neither a link nor an error for a fragment that is not podcalc's. */
export async function unpack(fragment: string): Promise<{ link?: string; error?: string; lesson?: string }> {
  const lesson = /^#(?:lesson=([\w-]+)|(lessons|myths)$)/.exec(fragment);
  if (lesson) return { lesson: lesson[1] ?? lesson[2] };
  const [, name, payload = ""] = /^#(yaml|v\d+)=(.*)$/s.exec(fragment) ?? [];
  if (!name) return {};
  try {
    if (name === "yaml") return { link: JSON.stringify({ text: decodeURIComponent(payload) }) };
    if (name !== "v1") return { error: TOO_NEW };
    // A sentence's full stop or bracket often gets into a link.
    const link = await (await inflate(fromBase64(payload.replace(/[.,;)\]]{1,3}$/, "")), MAX_TEXT_LENGTH))?.text();
    if (link === undefined) return { error: TOO_LARGE };
    return typeof JSON.parse(link).text === "string" ? { link } : { error: CUT_SHORT };
  } catch {
    return { error: name === "yaml" ? BAD_ENCODING : CUT_SHORT };
  }
}
