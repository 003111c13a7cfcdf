import { bytesByNode } from "@ambience/image-builder";
import { checkLive, LiveCluster } from "@ambience/live-cluster";
import { followRevoked, type PlannedProject } from "@ambience/server/project";
import { type NodeEvent, TraceBuffer } from "@ambience/wasm-node";
import { planProject, report } from "../arguments/project.ts";
import { type BuildOptions, buildImages, keyringOf } from "../building.ts";
import { findRunning } from "../control/client.ts";
import { serveCalls } from "../control/server.ts";
import { interruptibly, whenAborted } from "../exit.ts";
import { printEvent, printProgress } from "../output.ts";
import { staleBoards } from "../stale-boards.ts";

export async function run(
  dir: string | undefined,
  options: BuildOptions & { trace?: boolean },
): Promise<void> {
  const project = await planProject(dir, options);
  const { plan } = project;
  report(checkLive(plan));
  await refuseSecondRun(project);
  const built = await buildImages(project, options);
  const images = bytesByNode(built);
  const keyring = await keyringOf(project);

  await interruptibly(async (signal) => {
    const traces = new TraceBuffer();
    const onEvent = (event: NodeEvent) => {
      traces.note(event);
      printEvent(event);
    };
    const listeners = { onEvent, trace: options.trace, onProgress: printProgress };
    const cluster = await LiveCluster.start({
      plan,
      images,
      keyring,
      folder: project.folder.root,
      signal,
      ...listeners,
    });
    try {
      const stale = await staleBoards(cluster, plan, built);
      report(stale.map((problem) => ({ ...problem, severity: "warning" })));
      await followRevoked(
        project.folder.root,
        cluster.ended,
        // It rejects only once the cluster has ended, which is reported below.
        (revoked) => void cluster.keepRevoked(revoked).catch(() => {}),
        ({ message }) => console.error(`warning: ${message}`),
      );
      // Another may have started while this one was building.
      await refuseSecondRun(project);
      const stopServing = await serveCalls(project, cluster, traces);
      for (const { instance, url } of cluster.exports) console.log(`${instance} is at ${url}`);
      console.log("ready");
      await whenAborted(cluster.ended);
      await stopServing();
      if (!signal.aborted) throw cluster.ended.reason;
    } finally {
      await cluster.stop();
    }
  });
}

async function refuseSecondRun({ folder }: PlannedProject): Promise<void> {
  const running = await findRunning(folder.root);
  if (running) throw new Error(`This project is running already, in process ${running.pid}.`);
}
