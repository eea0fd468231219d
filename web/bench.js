// Prints the single file's time as a ratio to the program's on one thread. Run web/build and cargo build --release first.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { launch, printed, ROOT, SINGLE_FILE, Workbench } from "./tests/harness.js";

const JOBS = [
  ["an exact duel", "duel tour.toml --engine exact", 30],
  ["pricing the weapons", "price tour.toml --kind weapons", 3],
];

const [browser, folder] = [await launch(), join(ROOT, "scenarios")];
const bench = await Workbench.at({ after() {} }, browser, SINGLE_FILE);
await bench.answer("outcome");
await bench.reachEngine();
const work = { name: "tour.toml", text: readFileSync(join(folder, "tour.toml"), "utf8") };

console.log("The least of several runs: the page's whole request, with its charts, and the whole process");
for (const [name, line, runs] of JOBS) {
  let [page, native] = [Infinity, Infinity];
  for (let run = 0; run < runs; run += 1) {
    // The page remembers the duels that it has priced, so each run has other ones.
    const words = `${line} --set rules.round_limit=${100 + run}`.split(" ");
    const inPage = async (message) => {
      const start = performance.now();
      const { error } = await window.send(message);
      if (error) throw new Error(error);
      return performance.now() - start;
    };
    page = Math.min(page, await bench.page.evaluate(inPage, { do: "ask", work, words }));
    const start = performance.now();
    printed(folder, [...words, "--threads", "1"]);
    native = Math.min(native, performance.now() - start);
  }
  console.log(`  ${name.padEnd(22)}${page.toFixed(1)} ms over ${native.toFixed(1)} ms: ${(page / native).toFixed(2)}`);
}
await browser.close();
