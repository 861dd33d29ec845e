// What all dialogs share. A button opens one by `data-opens`, and closes its own by `data-closes`.

import { complain } from "./notices.js";
import { byId } from "./shared/dom.js";

/** @type {{ id: string, prepare: () => unknown }[]} */
const preparations = [];

/** @type {(id: string, prepare: () => unknown) => void} */
export const onOpening = (id, prepare) => void preparations.push({ id, prepare });

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/**
 * The dialog closes once the work is done, and otherwise shows why it is not.
 * @param {HTMLFormElement} form
 * @param {() => Promise<void>} work
 */
export function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    work().then(closeDialogs, complain);
  });
}

/** @param {string} id */
export async function openDialog(id) {
  const dialog = byId(id, HTMLDialogElement);
  dialog.querySelector(".error")?.replaceChildren();
  dialog.showModal();
  await Promise.all(preparations.filter((it) => it.id === id).map(({ prepare }) => prepare()));
}

export function connectDialogs() {
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    if (target.dataset.opens) openDialog(target.dataset.opens).catch(complain);
    else if ("closes" in target.dataset) closeDialogs();
  });
}
