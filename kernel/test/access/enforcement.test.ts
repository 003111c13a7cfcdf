// The manifest and tokens as policies, on real kernels. live-cluster has the same on other ports.

import { type Limits, mint } from "@ambience/caplets";
import { describe, expect, test } from "vitest";
import { guarded } from "../support/guarded.ts";
import { simulate } from "../support/projects.ts";
import { seconds } from "../support/trial.ts";

describe.each([
  { remoteIn: "near", lampIn: "far", client: "near" },
  { remoteIn: "far", lampIn: "far", client: "remote" },
  { remoteIn: "trusted", lampIn: "far", client: "remote" },
  { remoteIn: "far", lampIn: "trusted", client: "remote" },
])("a narrowed wire from $remoteIn to $lampIn", ({ client, ...placement }) => {
  test("allows only its procedures and arguments, and only while its fact holds", async () => {
    const { call, logs, simulation } = await simulate(guarded(placement));
    expect(await call("remote.set", { level: 80 })).toBe(80);
    expect(await call("remote.set", { level: 81 })).toBe("error denied");
    expect(await call("remote.reset")).toBe("error denied");
    expect(await call("remote.level")).toBe(80);
    expect(logs()).toEqual([
      `Denied lamp.set to ${client}. The call does not meet the token's constraints.`,
      `Denied lamp.reset to ${client}. The token does not allow this procedure.`,
    ]);

    const setAfter = async (percent: number, waited: number) => {
      await call("battery.drain", { to: percent });
      await simulation.wait(seconds(waited));
      return call("remote.set", { level: 1 });
    };
    expect(await setAfter(20, 1)).toBe("error denied");
    expect(await setAfter(21, 1)).toBe(1);
    // The last measurement outlasts one that fails, but not three.
    expect(await setAfter(0, 1)).toBe(1);
    expect(await setAfter(0, 2)).toBe("error denied");
  });
});

test("within a group, nothing is checked", async () => {
  const { call } = await simulate(guarded({ remoteIn: "trusted", lampIn: "trusted" }));
  expect([await call("remote.set", { level: 81 }), await call("remote.reset")]).toEqual([81, true]);
});

describe("a token that expires", () => {
  async function start(options = {}) {
    const { simulation } = await simulate(guarded(), 1, undefined, options);
    const verdictOn = async (limits: Limits) => {
      const token = mint(simulation.keyring, "lamp", limits);
      const request = { instance: "lamp", procedure: "level", with: {}, token };
      const { ok, refusal } = await simulation.callWithToken(request);
      return ok ? "ok" : refusal?.name;
    };
    return { simulation, verdictOn, expires: simulation.unixSeconds + 60 };
  }

  test("is good until then, and no restart brings it back", async () => {
    const { simulation, verdictOn, expires } = await start();
    await simulation.wait(seconds(59));
    expect(await verdictOn({ expires })).toBe("ok");
    await simulation.wait(seconds(1));
    expect(await verdictOn({ expires })).toBe("expired");
    await simulation.restart("far");
    expect(await verdictOn({ expires })).toBe("expired");
  });

  test("is refused by a node that has not been told the time", async () => {
    const { verdictOn, expires } = await start({ tellsTime: false });
    expect([await verdictOn({ expires }), await verdictOn({})]).toEqual(["no_time", "ok"]);
  });
});
