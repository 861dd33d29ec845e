// Telling the user what went wrong, or what can be undone.

import { byId, html } from "./shared/dom.js";

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

export function clearNotices() {
  for (const notice of byId("notices").querySelectorAll(":scope > :not([id])")) notice.remove();
}

/**
 * A notice of a state of affairs, which stays until `unpin`.
 * @param {string} id
 * @param {string} text
 * @param {...HTMLElement} others
 */
export function pin(id, text, ...others) {
  const shown = document.getElementById(id)?.querySelector("p");
  if (!shown) byId("notices").append(html("div", { id, class: "card" }, html("p", {}, text), ...others));
  else if (shown.textContent !== text) shown.textContent = text;
}

/** @type {(id: string) => void} */
export const unpin = (id) => document.getElementById(id)?.remove();

/**
 * It stays until it is closed, or until the user does something else.
 * @param {string} text
 * @param {...HTMLElement} buttons
 */
export function notify(text, ...buttons) {
  const notices = byId("notices");
  if ([...notices.querySelectorAll("p")].some((shown) => shown.textContent === text)) return;
  const notice = html("div", { class: "card" }, html("p", {}, text), ...buttons);
  notice.append(html("button", { click: () => notice.remove(), "aria-label": "Close this notice" }, "\u00d7"));
  notices.append(notice);
}

/**
 * An open dialog covers the notices, so it shows the error itself.
 * @param {unknown} error
 */
export function complain(error) {
  const inDialog = document.querySelector("dialog[open] .error");
  if (inDialog) inDialog.textContent = messageOf(error);
  else notify(messageOf(error));
}
