import { JobQueue, type Tasks } from "./job_queue.ts";

/** A worker's first message. The pool had sent `missed` before it, to older workers. */
export interface Welcome {
  readonly queue: SharedArrayBuffer;
  readonly worker: number;
  readonly missed: number;
  readonly open: readonly Opening[];
}

export interface Opening {
  readonly work: number;
  readonly url: string;
  readonly shared: unknown;
}

/** Every later message opens a work, or is the number of one that has ended. */
export type Message = Opening | number;

const inbox: unknown[] = [], works = new Map<number, Tasks[string][]>();
let arrived = (): void => {};
addEventListener("message", (event: Event): void => {
  inbox.push((event as MessageEvent).data);
  arrived();
});

async function nextMessage<Data>(): Promise<Data> {
  if (inbox.length === 0) await new Promise<void>((resolve) => arrived = resolve);
  return inbox.shift() as Data;
}

async function act(message: Message): Promise<void> {
  if (typeof message === "number") return void works.delete(message);
  const { default: createTasks } = await import(message.url);
  works.set(message.work, Object.values(createTasks(message.shared)));
}

async function live({ queue, worker, missed, open }: Welcome): Promise<void> {
  for (const opening of open) await act(opening);
  let read = missed;
  await new JobQueue(queue).serve(worker, async (messages) => {
    for (; read < messages; read++) await act(await nextMessage<Message>());
  }, works);
}

nextMessage<Welcome>().then(live);
