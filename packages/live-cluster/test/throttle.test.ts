import { expect, onTestFinished, test, vi } from "vitest";
import { Throttle } from "../src/index.ts";

test("a sender is not read while it is over a second ahead of its rate", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const source = { pause: vi.fn(), resume: vi.fn() };
  const throttle = new Throttle(4 * 512);
  for (let sent = 0; sent < 4; sent++) throttle.charge(source, 1);
  expect(source.pause).not.toHaveBeenCalled();
  throttle.charge(source, 8 * 512);
  expect(source.pause).toHaveBeenCalled();
  vi.advanceTimersByTime(1999);
  expect(source.resume).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(source.resume).toHaveBeenCalledOnce();
});
