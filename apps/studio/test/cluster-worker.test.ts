import { expose } from "comlink";
import { expect, onTestFinished, test, vi } from "vitest";

test("a worker that fails is not asked again, and the next request gets a new one", async () => {
  const started: { onerror(): void }[] = [];
  vi.stubGlobal("location", { pathname: "/" });
  // The first never loads, and so answers nothing.
  vi.stubGlobal("Worker", function start() {
    const { port1, port2 } = new MessageChannel();
    onTestFinished(() => port1.close());
    if (started.length > 0) expose({ metrics: () => [] }, port2);
    const thread = Object.assign(port1, { onerror() {}, terminate: () => port1.close() });
    started.push(thread);
    return thread;
  });
  const { worker } = await import("../src/run/cluster-worker.ts");
  const failures: string[] = [];
  worker.onFailure = (message) => failures.push(message);

  const unanswered = worker.ask((host) => host.metrics()).catch(({ message }) => message);
  started[0]?.onerror();
  const answered = worker.ask((host) => host.metrics());
  expect(started.length).toBe(2);
  expect(await answered).toEqual([]);
  expect(failures).toEqual([await unanswered]);
});
