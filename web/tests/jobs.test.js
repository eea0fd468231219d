// A designer's five jobs, by both ways in. Figures are compared with the command line's, or worked out here.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, SCENARIO, WAYS, Workbench } from "./harness.js";

const browser = await launch();
after(() => browser.close());

/** Few items and one kind of duel, so that pricing is quick. */
const SHOP = `format = 1
system = "custom"

[rules]
attack = "1d20 + 5"
defense = 14
hit_points = 25

[fighters.a]
weapon = "w4"

[fighters.b]
weapon = "w6"
${[4, 6, 8, 10, 12].map((sides, nth) => `\n[weapons.w${sides}]\ndamage = "1d${sides}"\nprice = ${10 * 2 ** nth}\n`).join("")}`;

for (const way of WAYS) {
  test(`${way}: rolls are charted as they are typed`, async (t) => {
    const bench = await Workbench.open(t, browser, way);
    await bench.press("Dice");
    await bench.field("Roll 1").clear();
    await bench.field("Roll 1").pressSequentially("2d6");
    await bench.page.getByLabel("Target numbers").fill("7");
    assert.match(await (await bench.answer("odds")).innerText(), /58\.33%/);
    await bench.field("Roll 2").fill("1d12");
    const both = await bench.answer("odds");
    assert.match(await both.innerText(), /58\.3[\s\S]*50\.0/);

    await both.locator(".chart").first().focus();
    await bench.page.keyboard.press("ArrowRight");
    assert.match(await bench.page.locator(".tip").textContent(), /^2d6 · .*\d%/);

    await bench.press("TN against pool");
    const chart = (await bench.answer("odds")).locator(".chart").first();
    await chart.hover();
    assert.match(await bench.page.locator(".tip").textContent(), /^\d+k\d+ · .*\d/);
  });

  test(`${way}: a fighter is built in forms, and fights`, async (t) => {
    const bench = await Workbench.open(t, browser, way);
    await bench.type("Agility", "4");
    await bench.pick("Weapon", "Longsword");
    assert.equal(
      await bench.text(),
      SCENARIO.replace("agility = 3", "agility = 4").replace("short-sword", "longsword"),
    );
    const sheet = await bench.onTheCommandLine("sheet", "hero");
    const points = await bench.page.locator(".points").innerText();
    assert.match(points, new RegExp(`^${sheet.points_spent} of 40 points\\s+${sheet.legal ? "Legal" : "Not legal"}`));

    await bench.type("Name of a new fighter", "竜騎士");
    await bench.pick("Add to the first side", "竜騎士");
    await bench.press("One bandit more, second side");
    const shown = await (await bench.answer("outcome")).locator(".figure").first().innerText();
    const { sides } = await bench.onTheCommandLine("duel", "hero,竜騎士", "bandit,bandit", "--trials=100000");
    assert(Math.abs(Number.parseFloat(shown) - 100 * sides[0].win_rate.value) <= 0.051, shown);

    await bench.press("Replay");
    const first = await (await bench.answer("replay")).innerText();
    assert.match(first, /Round 1[\s\S]*竜騎士/);
    await bench.press("Roll again");
    assert.notEqual(await (await bench.answer("replay")).innerText(), first);

    await bench.press("Who wins");
    await bench.page.getByText("Other fights and days").click();
    await bench.press("One bandit fewer, second side");
    await bench.type("Name of a new day", "delve");
    await bench.pick("Add a step", "Fight: hero");
    const finished = await (await bench.answer("outcome")).locator(".figure").innerText();
    const day = await bench.onTheCommandLine("day", "delve");
    assert.equal(day.fights.length, 3);
    assert(Math.abs(Number.parseFloat(finished) - 100 * day.win_rate.value) <= 0.051, finished);
  });

  test(`${way}: tactics and effects are written in forms`, async (t) => {
    const bench = await Workbench.open(t, browser, way);
    const field = (clause, name) => bench.page.getByRole("group", { name: clause }).getByLabel(name, { exact: true });
    const type = async (clause, name, text) => {
      await field(clause, name).fill(text);
      await field(clause, name).press("Enter");
      await bench.shown();
    };
    const wins = async () =>
      Number.parseFloat(await (await bench.answer("outcome")).locator(".figure").first().innerText());
    const before = await wins();

    await bench.page.getByText("Effects", { exact: true }).click();
    await bench.pick("Add to effect 1", "Damage");
    await type("Effect 1", "Damage", "+2k1");
    const [shown, { sides }] = [await wins(), await bench.onTheCommandLine("duel", "--engine=exact")];
    assert(shown > before && Math.abs(shown - 100 * sides[0].win_rate.value) <= 0.051, `${before}, then ${shown}`);

    await bench.page.getByText("Tactics", { exact: true }).click();
    await bench.pick("Add to tactic 1", "Posture");
    await field("Tactic 1", "Posture").selectOption({ label: "Full attack" });
    await bench.shown();
    await type("Tactic 1", "When", "round == 1");
    const text = await bench.text();
    assert(text.includes('effects = [{ damage = "+2k1" }]'), text);
    assert(text.includes('tactics = [{ posture = "full-attack", when = "round == 1" }]'), text);

    await bench.press("Remove tactic 1");
    await bench.press("Remove effect 1");
    assert.equal(await bench.text(), SCENARIO);
  });

  test(`${way}: verdicts follow the grid and a dropped table`, async (t) => {
    const bench = await Workbench.open(t, browser, way, SHOP);
    const verdict = async (id) => {
      await bench.answer("prices");
      return bench.page.locator(`[data-fill="${id}"] button`);
    };
    await bench.press("Items");
    assert.equal(await (await verdict("w8")).innerText(), "fair");
    await bench.type("Price of w8", "4000");
    assert.equal(await (await verdict("w8")).innerText(), "overpriced");
    await (await verdict("w8")).click();
    assert.match(await (await bench.answer("reasons")).innerText(), /w8[\s\S]*overpriced/);

    await bench.press("Rebalance");
    const before = await bench.text();
    await (await bench.answer("rebalance")).getByRole("button", { name: "Accept the change to w8" }).click();
    assert.equal(await (await verdict("w8")).innerText(), "fair");
    assert.equal(
      (await bench.text()).replace(/(1d8"\nprice = ).*/, (_, key) => `${key}4000`),
      before,
    );

    const table = "Weapon,Cost,Damage\nPike,9000,1d10\nFlail,40,1d8\nClub,10,1d4\n";
    const dataTransfer = await bench.page.evaluateHandle((table) => {
      const dropped = new DataTransfer();
      dropped.items.add(new File([table], "weapons.csv"));
      return dropped;
    }, table);
    await bench.page.dispatchEvent(".drop", "drop", { dataTransfer });
    await bench.answer("prices");
    assert.match(await bench.page.locator(".grid tr", { hasText: "Pike" }).innerText(), /overpriced/);
    if (way === "served") assert.equal(readFileSync(join(bench.folder, "weapons.csv"), "utf8"), table);
  });

  test(`${way}: a house rule moves a result that was made a check`, async (t) => {
    const bench = await Workbench.open(t, browser, way);
    await (await bench.answer("outcome")).getByRole("button", { name: "Make this a check" }).click();
    await bench.page.waitForSelector("#checks");
    assert.match(await (await bench.answer("checks")).innerText(), /road-holds[\s\S]*passed/);
    const checked = await bench.text();

    await bench.field("Wound penalty on damage").check();
    const moved = await (await bench.answer("moved")).innerText();
    assert.match(moved, /rules\.wound_penalty_on_damage\s+false\s+true[\s\S]*win rate of hero/);
    await bench.press("Undo");
    assert.equal(await bench.text(), checked);

    await bench.field("Morale").check();
    assert.match(await (await bench.answer("moved")).innerText(), /triggers\.morale/);
    await bench.field("Morale").uncheck();
    assert.equal(await bench.text(), checked);
    await bench.type("Round limit", "1");
    assert.match(await (await bench.answer("checks")).innerText(), /road-holds[\s\S]*failed/);
  });

  test(`${way}: charts, tables and the report are downloaded`, async (t) => {
    const bench = await Workbench.open(t, browser, way);
    const answer = await bench.answer("outcome");
    const file = (format) => bench.download(answer.getByRole("button", { name: `Download as ${format}` }).first());
    assert.match((await file("SVG")).bytes.toString(), /^<svg[\s\S]*hero/);
    assert.equal((await file("PNG")).bytes.toString("latin1", 1, 4), "PNG");
    assert.match((await file("CSV")).bytes.toString(), /win_rate[\s\S]*hero/);
    assert.equal(JSON.parse((await file("JSON")).bytes).sides[0].name, "hero");
    const report = await bench.share("Download the report");
    assert.equal(report.name, "game-report.html");
    assert.match(report.bytes.toString(), /^<!DOCTYPE html>[\s\S]*Duel: road[\s\S]*<img/);
  });

  test(`${way}: the text shows its mistakes, and outlives a reload`, async (t) => {
    const bench = await Workbench.open(t, browser, way);
    await bench.press("Text");
    await bench.answer("outcome");
    const broken = SCENARIO.replace("hand-axe", "hand-ax");
    await bench.field("The scenario as text").fill(broken);
    await bench.shown();
    assert.equal(await bench.page.locator(".mark").getAttribute("data-at"), "12");
    assert.match(await bench.page.locator("#mistakes").innerText(), /Line 12[\s\S]*hand-axe/);
    assert.equal(await bench.page.locator("#outcome").getAttribute("data-state"), "stale");

    await bench.page.reload();
    await bench.shown();
    assert.equal(await bench.field("The scenario as text").inputValue(), broken);
    await bench.page.keyboard.press("Control+z");
    await bench.answer("outcome");
    assert.equal(await bench.text(), SCENARIO);
  });

  test(`${way}: endless work shows progress, and gives way to Stop and to an edit`, async (t) => {
    // Two hundred a side, who cannot hit each other, for as long as a fight can last.
    const endless = `[rules]\nround_limit = 10000\n[fighters.a]\ntn = 1000\n[fights.f]\nsides = [[{ fighter = "a", count = 200 }], [{ fighter = "a", count = 200 }]]\n`;
    const bench = await Workbench.open(t, browser, way, endless);
    await bench.press("Stop");
    assert.equal(await bench.page.locator("#outcome").getAttribute("data-state"), "stopped");
    await bench.press("Work it out");
    await bench.page.getByRole("progressbar").waitFor();
    await bench.press("Text");
    await bench.field("The scenario as text").fill(SCENARIO);
    assert.match(await (await bench.answer("outcome")).innerText(), /hero/);
  });
}
