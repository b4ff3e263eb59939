// What one running engine has been sent, so that it is sent nothing twice.

import type { Request, Task, Update } from "./service";
import { type Text, whole } from "./text";

/** A task, with the text and the options that it is about. */
export interface Query {
  text: Text;
  options: string;
  task: Task;
}

export const isSameQuery = (a: Query, b: Query): boolean =>
  a.text === b.text && a.options === b.options && JSON.stringify(a.task) === JSON.stringify(b.task);

export class Conversation {
  /** How many of the later parts it has. */
  linkedParts = 0;
  private cluster: Text = "";
  private latest: Query | undefined;

  hasAnalysed({ text, options }: Query): boolean {
    return text === this.latest?.text && options === this.latest.options;
  }

  /** The request counts as sent. `laterParts` are all that have arrived. */
  requestFor(query: Query, laterParts: ArrayBuffer[]): Request {
    const update = this.hasAnalysed(query) ? undefined : this.updateFor(query);
    const parts = laterParts.slice(this.linkedParts);
    this.latest = query;
    this.linkedParts = laterParts.length;
    return { update, parts, task: query.task };
  }

  private updateFor({ text, options }: Query): Update {
    const { files, parts } = typeof text === "string" ? {} : text;
    const cluster = parts?.cluster ?? "";
    const isClusterNew = cluster !== this.cluster;
    this.cluster = cluster;
    return {
      cluster: isClusterNew ? whole(cluster) : undefined,
      text: whole(parts?.workloads ?? text),
      files,
      options,
    };
  }
}
