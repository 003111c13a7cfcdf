import { expect, test } from "vitest";
import { boxSize, sketchOf, sketchSize } from "../src/home/sketch.ts";

test.each([1, 3, 4, 7, 100])(
  "a card's picture of %i nodes fits, and no boxes overlap",
  (length) => {
    const all = Array.from({ length }, (_, index) => ({
      name: `n${index}`,
      platform: "",
      networks: ["air"],
      instances: [],
    }));
    const { nodes } = sketchOf({ nodes: all, networks: ["air"] });
    expect(nodes).toHaveLength(Math.min(length, 7));
    for (const node of nodes) {
      expect(Math.min(node.x, sketchSize.width - node.x)).toBeGreaterThan(boxSize.width / 2);
      const touching = nodes.filter(
        ({ x, y }) => y === node.y && Math.abs(x - node.x) < boxSize.width,
      );
      expect(touching).toEqual([node]);
    }
  },
);
