// Telling the user what went wrong, or what can be undone.

import { byId, html } from "./shared/dom.js";

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

export function clearNotices() {
  byId("notices").replaceChildren();
}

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
