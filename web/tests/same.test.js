// The page and the command line give the same JSON: sampled figures byte for byte, and exact ones to 1e-12.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, printed, ROOT, WAYS, Workbench } from "./harness.js";

const browser = await launch();
after(() => browser.close());

const SAMPLED = [
  "duel tour.toml --trials 200000",
  "duel tour.toml --engine dice --trials 5000 --seed 7",
  "duel starter.toml --trials 20000",
  "duel kerethad.toml --trials 5000",
  "duel senteia.toml --trials 20000",
  "replay starter.toml --seed 3",
  "odds 5k3 2d6 --engine simulate --trials 20000 --scenario tour.toml",
  // Its strengths are fitted with logarithms, whose last digit would differ if they were the platform's.
  "tournament tour.toml --engine simulate --trials 10000",
];
const TO_TWELVE_PLACES = [
  "duel tour.toml --engine exact",
  "duel d20.toml --engine exact",
  "odds 5k3 4d6kh3 --scenario tour.toml",
  "sheet tour.toml veteran",
  "price d20.toml --kind armor",
  "diff d20.toml --trials 2000 --set fighters.knight.stats.strength=4",
];

function assertNear(found, wanted, path) {
  if (typeof wanted === "number") {
    assert(Math.abs(found - wanted) <= 1e-12 * Math.max(1, Math.abs(wanted)), `${path}: ${found}, not ${wanted}`);
  } else if (wanted && typeof wanted === "object") {
    assert.deepEqual(Object.keys(found), Object.keys(wanted), path);
    for (const key of Object.keys(wanted)) assertNear(found[key], wanted[key], `${path}.${key}`);
  } else {
    assert.equal(found, wanted, path);
  }
}

for (const way of WAYS) {
  test(`${way}: the same request gives the same JSON as on the command line`, async (t) => {
    const [bench, folder] = [await Workbench.open(t, browser, way), join(ROOT, "scenarios")];
    await bench.reachEngine();
    for (const line of [...SAMPLED, ...TO_TWELVE_PLACES]) {
      await t.test(line, async () => {
        const words = [...line.split(" "), "--format=json"];
        const name = words.find((word) => word.endsWith(".toml"));
        const work = { name, text: readFileSync(join(folder, name), "utf8") };
        const reply = await bench.page.evaluate((message) => window.send(message), { do: "ask", work, words });
        assert.equal(reply.error, undefined);
        if (SAMPLED.includes(line)) assert.equal(reply.printed, printed(folder, words));
        else assertNear(JSON.parse(reply.printed), JSON.parse(printed(folder, words)), "");
      });
    }
  });
}
