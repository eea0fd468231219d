// Says a chart's values where the pointer is, or in turn by the arrow keys. The engine lists them with the chart.

import { within } from "./dom.js";

/** @typedef {[across: number, down: number, words: string]} Reading */

/** In the chart's own pixels. */
const REACH = 60;

export function followCharts() {
  const tip = Object.assign(document.createElement("div"), { className: "tip", role: "status" });
  const words = tip.appendChild(document.createElement("span"));
  /** @type {WeakMap<HTMLElement, Reading[]>} */
  const known = new WeakMap();
  let shown = -1;

  /** @param {Event} event */
  const chartOf = (event) => {
    const chart = within(event, "[data-tooltips]");
    const picture = chart?.querySelector("img");
    if (!chart || !picture) return null;
    if (!known.has(chart)) known.set(chart, JSON.parse(chart.dataset.tooltips ?? "[]"));
    return { chart, picture, tooltips: known.get(chart) ?? [], scale: picture.width / picture.naturalWidth };
  };

  /** @param {ReturnType<typeof chartOf>} found @param {number} nth */
  const show = (found, nth) => {
    const reading = found?.tooltips[nth];
    shown = reading ? nth : -1;
    if (!reading) return tip.remove();
    const [across, down] = [reading[0] * found.scale, reading[1] * found.scale];
    tip.style.cssText = `left:${across}px; top:${down}px; --share:${across / found.picture.width}`;
    words.textContent = reading[2];
    if (tip.parentElement !== found.chart) found.chart.append(tip);
  };

  /** @param {PointerEvent} event */
  const point = (event) => {
    const found = chartOf(event);
    if (!found) return show(null, 0);
    const { left, top } = found.picture.getBoundingClientRect();
    const [across, down] = [(event.clientX - left) / found.scale, (event.clientY - top) / found.scale];
    const distances = found.tooltips.map(([x, y]) => Math.hypot(x - across, y - down));
    show(found, distances.indexOf(Math.min(REACH, ...distances)));
  };
  document.addEventListener("pointermove", point);
  document.addEventListener("pointerdown", point);

  document.addEventListener("keydown", (event) => {
    const [found, step] = [chartOf(event), { ArrowRight: 1, ArrowLeft: -1 }[event.key]];
    if (!found || !step) return show(null, 0);
    event.preventDefault();
    show(found, (shown + step + found.tooltips.length) % found.tooltips.length);
    tip.scrollIntoView({ block: "nearest" });
  });
}
