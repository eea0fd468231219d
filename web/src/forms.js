// Turns what is done to a form into edits and choices. `src/workbench/screens/mod.rs` lists the attributes.

import { busyWith, notify, within } from "./dom.js";

/** @param {import("./work.js").Work} work @param {Send} send */
export function followForms(work, send) {
  let queue = Promise.resolve(true);

  /** Edits are made in turn, each to the text that the last one left. Says whether they could be made.
   * @param {object[]} edits */
  const edit = (edits) => {
    const make = async () => {
      for (;;) {
        const { revision } = work;
        const reply = await send({ do: "edit", work: work.now, edits });
        if (revision !== work.revision) continue;
        notify({ html: reply.error });
        if (reply.error) work.choose({});
        else work.change({ text: reply.text });
        return !reply.error;
      }
    };
    queue = queue.then(make).catch((error) => {
      notify({ words: error.message });
      return false;
    });
    return busyWith(queue);
  };

  document.addEventListener("click", async (event) => {
    const button = within(event, "button[data-edits], button[data-choose]");
    if (!button || button.ariaDisabled === "true") return;
    const { edits, choose, done } = button.dataset;
    if (edits && !(await edit(JSON.parse(edits)))) return;
    if (choose) work.choose(JSON.parse(choose));
    if (done) Object.assign(button, { textContent: done, ariaLabel: null, ariaDisabled: "true" });
  });

  document.addEventListener("input", ({ target }) => {
    if ((target instanceof HTMLInputElement || target instanceof HTMLSelectElement) && target.dataset.choice) {
      work.choose({ [target.dataset.choice]: target.value });
    }
  });

  document.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement && "edit" in target.dataset && target.value) {
      edit(JSON.parse(target.value));
    } else if (target instanceof HTMLInputElement && target.dataset.edits) {
      edit(JSON.parse(target.dataset.edits));
    } else if (target instanceof HTMLInputElement && target.dataset.keys && !target.validity.badInput) {
      const typed = target.type === "checkbox" ? String(target.checked) : target.value;
      edit([{ op: "type", keys: JSON.parse(target.dataset.keys), typed }]);
    }
  });

  document.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = within(event, "form[data-section]");
    if (!(form instanceof HTMLFormElement)) return;
    const id = String(new FormData(form).get("entry")).trim();
    const { section, toml, chooses = "" } = form.dataset;
    if (!id || !(await edit([{ op: "add", keys: [section, id], toml }]))) return;
    form.reset();
    work.choose({ [chooses]: id });
  });

  // The up and down keys move through a grid's rows, as in a spreadsheet.
  document.addEventListener("keydown", (event) => {
    const cell = within(event, "td[data-column]");
    const row = cell?.parentElement;
    const next = { ArrowUp: row?.previousElementSibling, ArrowDown: row?.nextElementSibling }[event.key];
    if (!(cell instanceof HTMLTableCellElement && next)) return;
    event.preventDefault();
    next.children[cell.cellIndex].querySelector("input")?.focus();
  });
}
