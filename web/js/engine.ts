// Hosts the engine wherever the browser lets it run, and keeps a slow analysis from holding up typing.

import { thisBuild } from "./build";
import { Conversation, isSameQuery, type Query } from "./conversation";
import type { LaterPart } from "./later-part";
import { SameFrameEngine } from "./same-frame";
import { type Reply, type Request, startService } from "./service";
import type { Text } from "./text";

interface Connection {
  send(request: Request): Promise<Reply>;
  close(): void;
  /** Closing it leaves nothing behind, so the engine can start again after a trap. */
  isRestartable: boolean;
  conversation: Conversation;
}

export interface Job extends Query {
  done(reply: Reply): void;
}

export const MAX_TEXT_LENGTH = 64 * 1024 * 1024;

export const isTooLarge = (text: Text): boolean => text.length > MAX_TEXT_LENGTH;

const asFailure = (error: unknown): Reply => ({ failure: String(error) });

async function inWorker(url: string, wasm: ArrayBuffer): Promise<Connection> {
  const worker = new Worker(url);
  const exchange = <T>(message: unknown, onError: T): Promise<T> =>
    new Promise((resolve) => {
      worker.onmessage = ({ data }: MessageEvent<T>) => resolve(data);
      worker.onerror = () => resolve(onError);
      worker.postMessage(message);
    });
  // A worker of another build would not know this engine.
  if ((await exchange<unknown>(wasm, false)) !== thisBuild) {
    worker.terminate();
    throw new Error("the worker did not start");
  }
  return {
    // A request that could not be posted counts as sent, so it must end the conversation as any failure does.
    send: (request) => exchange<Reply>(request, { failure: "its worker stopped" }).catch(asFailure),
    close: () => worker.terminate(),
    isRestartable: true,
    conversation: new Conversation(),
  };
}

async function onMainThread(wasm: ArrayBuffer): Promise<Connection> {
  const serve = await startService(wasm);
  // A task of its own lets the keystroke paint first.
  return {
    send: (request) => new Promise((resolve) => setTimeout(() => resolve(serve(request)))),
    close() {},
    isRestartable: false,
    conversation: new Conversation(),
  };
}

/** A strict CSP blocks blob workers, another origin blocks workers from a URL, and a sandbox can block both. */
function connect(wasm: ArrayBuffer, workerUrl: string | undefined): Promise<Connection> {
  const fromBlob = () => inWorker(URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" })), wasm);
  return (workerUrl ? inWorker(workerUrl, wasm).catch(fromBlob) : fromBlob()).catch(() => onMainThread(wasm));
}

export class Engine {
  private onAnswered = (): void => undefined;
  /** Settles after the first reply. Downloads that can wait start then. */
  readonly hasAnswered = new Promise<void>((resolve) => {
    this.onAnswered = resolve;
  });
  private connection: Promise<Connection> | undefined;
  /** The same once it is there, so that a query can be sent in the task that asks it. */
  private connected: Connection | undefined;
  private startedAhead: { query: Query; reply: Promise<Reply> } | undefined;
  private readonly waiting = new Map<object, Job>();
  private busy = false;
  private readonly sameFrame: SameFrameEngine;

  constructor(
    private readonly wasm: ArrayBuffer,
    /** Gives the list of instance types, which the engine is built without. */
    private readonly instances: () => Promise<ArrayBuffer>,
    private readonly workerUrl?: string,
    /** Each is fetched when a job fails with those before it. The first is also fetched ahead. */
    private readonly laterParts: LaterPart[] = [],
  ) {
    this.connection = connect(wasm, workerUrl);
    this.sameFrame = new SameFrameEngine(wasm);
    // So that the next view seldom waits. A failure is reported when a view needs the part.
    this.hasAnswered.then(() => laterParts[0]?.fetch()).catch(() => undefined);
  }

  /** A job that is still waiting when the next one from its `asker` comes is dropped. */
  ask(job: Job, asker: object = job): void {
    this.waiting.set(asker, job);
    if (!this.busy) void this.drain();
  }

  /** For a job that is about to come, so that the worker runs while the editor draws the keystroke. */
  startAhead(query: Query): void {
    if (this.busy || this.startedAhead) return;
    this.startedAhead = { query, reply: this.run(query).catch(asFailure) };
  }

  private async drain(): Promise<void> {
    this.busy = true;
    try {
      for (const [asker, job] of this.waiting) {
        this.waiting.delete(asker);
        job.done(await this.replyTo(job).catch(asFailure));
      }
    } finally {
      this.busy = false;
      this.onAnswered();
    }
  }

  private async replyTo(job: Job): Promise<Reply> {
    const ahead = this.startedAhead;
    this.startedAhead = undefined;
    // Even if it was for nothing, the engine takes one request at a time.
    const reply = await ahead?.reply;
    return ahead && reply && isSameQuery(ahead.query, job) ? reply : this.run(job);
  }

  private async run(query: Query): Promise<Reply> {
    if (isTooLarge(query.text)) return { failure: "the text is too large, as the page takes up to 64 MiB" };
    this.connection ??= connect(this.wasm, this.workerUrl);
    this.connected ??= await this.connection;
    const connection = this.connected;
    const reply = this.answerInSameFrame(query, connection) ?? (await this.send(query, connection));
    if ("answer" in reply) {
      this.sameFrame.pace.record(query, reply.milliseconds);
      return reply;
    }
    // Its memory cannot be trusted now, so the next job starts a new one.
    connection.close();
    this.connection = this.connected = undefined;
    const nextPart = this.laterParts[connection.conversation.linkedParts];
    if (!nextPart) return reply;
    // The job probably called a function of that part.
    await nextPart.fetch();
    return this.run(query);
  }

  private answerInSameFrame(query: Query, connection: Connection): Reply | undefined {
    const [secondPart] = this.laterParts;
    // The main thread has room for one engine, and without its second part that would soon trap.
    if (!connection.isRestartable || (secondPart && !secondPart.bytes)) return undefined;
    return this.sameFrame.answer(query, this.arrivedParts);
  }

  private async send(query: Query, connection: Connection): Promise<Reply> {
    if (!connection.isRestartable) await Promise.all(this.laterParts.map((part) => part.fetch()));
    const reply = await connection.send(connection.conversation.requestFor(query, this.arrivedParts));
    // If the list cannot be had, the first answer stands. It says what it lacks.
    const instances = "answer" in reply && reply.missesInstances && (await this.instances().catch(() => undefined));
    return instances ? connection.send({ instances, parts: [], task: query.task }) : reply;
  }

  private get arrivedParts(): ArrayBuffer[] {
    return this.laterParts.flatMap((part) => part.bytes ?? []);
  }
}
