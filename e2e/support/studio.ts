// The studio as a user meets it: by what things are called, with a real mouse and keyboard.

import { expect, type Locator, type Page } from "@playwright/test";

/** For what waits on the compiler or an emulator. */
export const patiently = { timeout: 240_000 };

export class Studio {
  readonly page: Page;
  readonly #url: string;

  constructor(page: Page, url: string) {
    this.page = page;
    this.#url = url;
  }

  async open(): Promise<void> {
    await this.page.goto(this.#url);
    await expect(this.canvas).toBeVisible();
  }

  get canvas() {
    return this.#region("Canvas");
  }
  get editor() {
    return this.#region("Editor");
  }
  /** The lines that Monaco shows. */
  get code() {
    return this.editor.locator(".view-lines");
  }
  get errorMarks() {
    return this.editor.locator(".squiggly-error");
  }
  get logs() {
    return this.page.getByRole("log", { name: "Logs" });
  }
  get buildStatus() {
    return this.page.getByRole("status", { name: "Build", exact: true });
  }
  get saveStatus() {
    return this.page.getByRole("status", { name: "Saving" });
  }
  get calls() {
    return this.page.getByRole("list", { name: "Calls" }).getByRole("listitem");
  }

  node = (name: string) => this.#region(`Node ${name}`);
  network = (name: string) => this.#region(`Network ${name}`);
  group = (name: string) => this.#region(`Group ${name}`);
  service = (name: string) => this.#region(`Service ${name}`);
  device = (name: string) => this.#region(`Device ${name}`);
  button = (name: string) => this.page.getByRole("button", { name, exact: true });
  field = (name: string) => this.page.getByLabel(name, { exact: true });
  /** The name on a box, which is where one takes hold of it. */
  title = (box: Locator) => box.getByRole("button").first();
  /** Its text is the kind of call. */
  wire = (slot: string) => this.canvas.getByRole("button", { name: `${slot} calls` });

  /** Of such as `network usb`. Its text is the fault that the thing has. */
  faultsOf = (thing: string) => this.canvas.getByLabel(new RegExp(`^Faults of ${thing}(:|$)`));

  /** Its text says whether the node's board is up to date. */
  imageOn = (node: string) => this.field(`Image on ${node}`);

  /** Shows a tab's panel, and answers it. */
  async tab(name: string): Promise<Locator> {
    await this.page.getByRole("tab", { name: new RegExp(`^${name}`) }).click();
    return this.page.getByRole("tabpanel", { name: new RegExp(`^${name}`) });
  }

  /** Presses on one thing and moves to another, or to a point of it, without letting go. */
  async carry(from: Locator, to: Locator, position?: { x: number; y: number }): Promise<void> {
    await from.hover();
    await this.page.mouse.down();
    const box = await to.boundingBox();
    if (!box) throw new Error(`${to} is not on the screen.`);
    const { x, y } = position ?? { x: box.width / 2, y: box.height / 2 };
    await this.page.mouse.move(box.x + x, box.y + y, { steps: 4 });
  }

  async drag(from: Locator, to: Locator, position?: { x: number; y: number }): Promise<void> {
    await this.carry(from, to, position);
    await this.page.mouse.up();
  }

  /** Drags a service onto a node or a group. */
  async move(service: string, place: Locator): Promise<void> {
    await this.drag(this.title(this.service(service)), this.title(place));
  }

  /** Types over what a field holds, and presses Enter. */
  async enter(field: string, text: string): Promise<void> {
    await this.#typeOver(this.field(field), text);
    await this.page.keyboard.press("Enter");
  }

  /** Opens the menu of a button, and picks from it. */
  async choose(menu: string | RegExp, item: string): Promise<void> {
    await this.page.getByRole("button", { name: menu }).click();
    await this.page.getByRole("menu").getByText(item, { exact: true }).click();
  }

  /** Runs the first thing that the command palette finds. */
  async command(query: string): Promise<void> {
    await this.page.keyboard.press("ControlOrMeta+K");
    await expect(this.page.getByRole("dialog").getByRole("combobox")).toBeFocused();
    await this.page.keyboard.insertText(query);
    await this.page.keyboard.press("Enter");
  }

  async openFile(path: string): Promise<void> {
    await (await this.tab("Files")).getByRole("treeitem", { name: path, exact: true }).click();
    await this.tab("Palette");
  }

  /** Puts the cursor at the end of the row of the editor that holds `text`. */
  async endOfLine(text: string): Promise<void> {
    await this.code.locator(".view-line", { hasText: text }).click();
    await this.page.keyboard.press("End");
  }

  /** Pastes over the whole of the open file. */
  async replaceCode(text: string): Promise<void> {
    await this.page.context().grantPermissions(["clipboard-write"]);
    await this.code.click({ position: { x: 4, y: 10 } });
    await this.page.evaluate((pasted) => navigator.clipboard.writeText(pasted), text);
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.page.keyboard.press("ControlOrMeta+V");
  }

  async breakWith(thing: string, choice: string): Promise<void> {
    await this.faultsOf(thing).click();
    await this.page.getByRole("menuitem", { name: choice }).click();
  }

  /** The virtual time. */
  async seconds(): Promise<number> {
    return Number((await this.page.getByRole("timer").innerText()).split(" ")[2]);
  }

  async saved(): Promise<void> {
    await expect(this.saveStatus).toHaveText("Saved");
  }

  async running(mode: "Simulating" | "Live" = "Simulating"): Promise<void> {
    await expect(this.page.getByLabel("Build progress")).toBeHidden(patiently);
    await expect(this.buildStatus).toContainText(`${mode} ·`);
  }

  /** Calls `INSTANCE.PROCEDURE` from the form. Answers the call's entry, once it has a result. */
  async call(what: string, fields: Record<string, string> = {}): Promise<Locator> {
    const [, instance = "", procedure = ""] = /^(.*)\.(.*)$/.exec(what) ?? [];
    await this.tab("Call");
    await this.field("Service").selectOption(instance);
    await this.field("Procedure").selectOption(procedure);
    for (const [name, text] of Object.entries(fields)) await this.#typeOver(this.field(name), text);
    const earlier = await this.calls.count();
    await this.button("Call").click();
    await expect(this.calls).toHaveCount(earlier + 1);
    await expect(this.calls.first().getByLabel("Result")).toBeVisible(patiently);
    return this.calls.first();
  }

  async expectCall(what: string, result: string | RegExp, fields?: Record<string, string>) {
    await expect((await this.call(what, fields)).getByLabel("Result")).toHaveText(result);
  }

  async #typeOver(input: Locator, text: string): Promise<void> {
    await input.click();
    await this.page.keyboard.press("ControlOrMeta+A");
    await this.page.keyboard.type(text);
  }

  #region(name: string): Locator {
    return this.page.getByRole("region", { name, exact: true });
  }
}

export const press = (within: Locator, name: string) =>
  within.getByRole("button", { name, exact: true }).click();
