import fc from "fast-check";
import { expect, test } from "vitest";
import { groupsOf, importFrom, importSite, shared, site } from "./support/orchard.ts";

const deployX = 'node(name=x, platform="linux")\ndeploy(node=x, groups=[])\n';
const run = (python: string) => importFrom({ "a.py": python, "b.py": deployX });
const runShared = (python: string) => importFrom({ ".ambience/a.py": python, "b.py": deployX });

test.each([
  [String.raw`x = "\x61" '\142' r"c" """\u0064"""`, "abcd"],
  ['x = f"n{-7 // 2}{-7 % 2}_{0x10 + 1_0 * (1 << 1)}"', "n-41_36"],
  ['x = "a" if not False and False else "b"', "b"],
  ['x = "" or not 1 and "a" or "b"', "b"],
  ['x = "a" if "k" in {"k": 1} and 2 not in (1, 3) and None is None else "b"', "a"],
  ['x = ["n" + str(i) for i in range(1, 9, 2) if i != 7][-1]', "n5"],
  ['x = "a"; [x for x in ["b"]]', "a"],
  ['x = ""\nfor k, (a, b) in {**{"p": ("q", "r")}}.items():\n\tx += k + b', "pr"],
  ['a = b = ["m"]\na += ["n"]\na.append("o")\nx = [*b][len(b) - 1]', "o"],
  ['d = {}\nd["k"] = "v"\nx: str = d.get("j", d["k"])', "v"],
  ['class A:\n  def f(self, node):\n    deploy(node=node)\ndef g(): pass\nx = "a"', "a"],
  ['def g():\n  yield\nx = "a" if 1. and not 0. and "1." != "10" else "b"', "a"],
])("evaluates %s", (python, name) => {
  expect(run(python).plan?.nodes[0]?.name).toBe(name);
});

test.each([
  ['x = "a\ny = 1', "1:5: error: this string is not closed"],
  ['x = "a"\n  y = 1', "2:3: error: this line is not indented like"],
  ["x = “a”", "1:5: error: unexpected '“'"],
  ['x = ("a",\n', "1:10: error: the file ends too soon"],
  ['<<<<<<< ours\nx = "a"\n=======\n', "1:1: error: the file has an unresolved git merge"],
  ['x = "a"\nwhile True: pass', "2:1: error: 'while True: pass' is not evaluated"],
  ['import os\nx = "a"\nos.system("touch made")', "3:1: error: 'os.system' is not evaluated"],
  ['import os\nx = os.environ["SITE"]', "2:5: error: the module 'os' is not read"],
  ['x = "a"\ndeplyo(node=x)', "2:1: error: 'deplyo' is not a function that an import knows"],
  ['x = "a"\ndef f(): deploy(node="b", groups=[])\ny = f()', "3:5: error: 'f' is not evaluated"],
  ['x = "a"\nclass A:\n  group(name="g", services=[])', "3:3: error: "],
  ['x = "a"\ny = exec("x = 1")', "2:5: error: 'exec'"],
  ['x = "a" if 1 < 2 < 2 else "b"', "1:12: error: '1 < 2 < 2' is not evaluated"],
  ['x = "a".upper()', "1:5: error: "],
  ['x = "a"\nassert x == "b"', "2:1: error: Python would stop here"],
  ["x = [0]\nfor i in x: x.append(i)", "steps"],
  ['x = "ab"\nfor i in range(99): x += x', "steps"],
  ["x = [0]\nfor i in range(99): x += x", "steps"],
  ["x = range(1 << 60)", "steps"],
  [
    'x = "a"\nt = "-"\nfor i in range(21): t += t\nambience_studio = {"format": 1, "files": {"a.md": t}}',
    "a.md would be over 1 MiB",
  ],
  ["x = 3\nfor i in range(99): x = x * x", "over 256 bits"],
  [`x = ${"[".repeat(200)}${"]".repeat(200)}`, "nested over 100 deep"],
  [
    'a = []; a.append(a)\nambience_studio = {"format": 1, "nodes": {"a": a}}\nx = "a"',
    "nested over",
  ],
  [`# ${"-".repeat(4 << 20)}`, "over the limit of 4 MiB"],
])("refuses case %#", (python, message) => {
  expect(run(python).errors[0]).toContain(message);
});

test.each([
  'x = "a"\ntry:\n  x = "b"\nexcept E: pass',
  'import os\nx = "a"\nif os.name == "nt":\n  x = "b"',
  'x = "a"\ndef f():\n  global x\n  x = "b"\ny = f()',
  'l = ["a"]\ndef f(): l[0] = "b"\ndef g(): f()\ng()\nx = l[0]',
  'import random\nl = ["a", "b"]\nm = {"l": l}\ny = random.shuffle(m["l"])\nx = l[0]',
  'l = ["b", "a"]\nl.sort()\nx = l[0]',
  'l = ["a"]\nl[0] = "b"\nx = l[0]',
  'x = "a"\ny = (x := "b")',
])(
  "in .ambience, a value that skipped Python could change is an error once needed: %s",
  (python) => {
    const { errors } = runShared(python);
    expect(errors).toEqual([expect.stringMatching(/^.ambience\/a.py:.* is not (evaluated|read)/)]);
  },
);

test("in .ambience, skipped Python that nothing needs is a warning", () => {
  const python = 'x = "a"\nimport helpers\nwith open("f") as f:\n  platform(name=f.read())';
  const { errors, diagnostics } = runShared(python);
  expect(errors).toEqual([]);
  expect(diagnostics.map(({ code, start }) => [code, start.line])).toEqual([
    ["skipped-python", 2],
    ["skipped-python", 3],
  ]);
});

test("files are read from the root down, and then the folder's own in name order", () => {
  const imported = importFrom(
    {
      "site/b.py": `x += "d"\n${deployX}group(name="g", services=[])\ndeploy(node=x, groups=["g"])`,
      "site/a.py": 'x += "c"',
      "site/.ambience/z.py": 'x += "b"',
      ".ambience/z.py": 'x = "a"',
      "other/.ambience/a.py": 'x = "wrong"',
    },
    "/site",
  );
  expect(groupsOf(imported)).toEqual(["abcd/g!: "]);
});

test("mutated files give a project that plans, or located errors", () => {
  const texts = { ...shared, "repo/sites/east/site.py": site };
  const scraps = [
    ..."()[]{}\"',.:=*\\#\n\t -0é\0",
    "None",
    "lambda: ",
    " for ",
    "f'{",
    "pump",
    "**",
  ];
  const edit = fc.record({
    at: fc.nat(),
    removed: fc.constantFrom(0, 0, 1, 4, 40),
    added: fc.oneof(fc.constant(""), fc.constantFrom(...scraps)),
    /** Swapping whole words more often gives Python that parses. */
    word: fc.option(fc.nat()),
  });
  const paths = fc.constantFrom(...Object.keys(texts).filter((path) => !path.endsWith(".lidl")));
  const outcomes = new Set<boolean>();
  const property = fc.property(
    paths,
    fc.array(edit, { minLength: 1, maxLength: 2 }),
    (path, edits) => {
      let text = texts[path as keyof typeof texts];
      for (const { at, removed, added, word } of edits) {
        const words = text.split(/("[^"\n]*"|\w+)/);
        const nth = (index: number) => (index % (words.length >> 1)) * 2 + 1;
        const start = at % text.length;
        if (word !== null && word % 3 > 0)
          text = words.with(nth(at), words[nth(word)] ?? "").join("");
        else text = text.slice(0, start) + added + text.slice(start + removed);
      }
      const { files, plan, errors, diagnostics } = importSite(
        path.endsWith("site.py") ? text : site,
        { [path]: text },
      );
      outcomes.add(errors.length === 0);
      expect(plan !== undefined).toBe(errors.length === 0);
      expect(files !== undefined).toBe(errors.length === 0);
      expect(diagnostics.filter(({ file }) => !(file in texts))).toEqual([]);
    },
  );
  fc.assert(property, { seed: 8, numRuns: 120 });
  expect(outcomes).toEqual(new Set([true, false]));
});
