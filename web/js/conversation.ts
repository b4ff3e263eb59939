// What one running engine has been sent, so that it is sent nothing twice.

import type { Request, Task, Update } from "./service";
import { type Text, whole } from "./text";

export interface Question {
  text: Text;
  options: string;
  task: Task;
}

export class Conversation {
  /** How many of the later parts it has. */
  linkedParts = 0;
  private cluster: Text = "";
  private latest: Question | undefined;

  hasAnalysed({ text, options }: Question): boolean {
    return text === this.latest?.text && options === this.latest.options;
  }

  /** The request counts as sent. `laterParts` are all that have arrived. */
  requestFor(question: Question, laterParts: ArrayBuffer[]): Request {
    const update = this.hasAnalysed(question) ? undefined : this.updateFor(question);
    const parts = laterParts.slice(this.linkedParts);
    this.latest = question;
    this.linkedParts = laterParts.length;
    return { update, parts, task: question.task };
  }

  private updateFor({ text, options }: Question): Update {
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
