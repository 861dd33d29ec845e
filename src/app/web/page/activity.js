// The card that says what is going on, with its buttons. A button that does not apply is disabled
// and keeps its place, so that the second tap of two never lands on another one.

/** @import { View } from "./messages.d.ts" */
import { byId } from "./shared/dom.js";
import { showDescription } from "./shared/summary.js";
import { discIcon, numbered } from "./shared/words.js";

const LEAVING = { analysing: "", reviewing: "Stop review", playing: "Analyse", retrying: "Stop trying" };

/**
 * For each button by its id, whether it applies. The keys go by this too.
 * @param {View} view
 * @returns {Record<string, boolean>}
 */
export const offers = (view) => ({
  first: view.can_step,
  previous: view.can_step,
  next: view.can_step,
  last: view.can_step,
  pass: view.legal.includes("pass"),
  leave: view.activity.type !== "analysing",
  review: view.can_review,
  mistake: view.can_go_to_mistake,
  mistakes: view.can_try_mistakes,
  retry: view.can_retry,
  answer: view.can_show_answer,
  hint: view.can_hint,
  "take-back": view.can_take_back,
  turn: true,
  mirror: true,
  promote: view.can_promote,
  delete: view.can_delete,
  undo: view.can_undo,
  redo: view.can_redo,
});

/** @param {View} view */
export function showActivity(view) {
  const { activity, judged, review, last } = view;
  document.body.dataset.activity = activity.type;
  byId("status").replaceChildren(...(view.is_over ? [] : [discIcon(view.side), " "]), view.status);
  byId("opening").textContent = view.opening;
  byId("place").textContent = last ? numbered(last) + (last.marks?.join("") ?? "") : "Start";
  byId("passed").textContent = view.pass;
  byId("leave").textContent = LEAVING[activity.type];

  const focus = document.activeElement;
  for (const [id, applies] of Object.entries(offers(view))) byId(id, HTMLButtonElement).disabled = !applies;
  // A disabled button would swallow the keys.
  if (focus instanceof HTMLButtonElement && focus.disabled) byId("list").focus({ preventScroll: true });

  const progress = byId("progress", HTMLProgressElement);
  progress.hidden = activity.type !== "reviewing";
  if (activity.type === "reviewing") [progress.max, progress.value] = [activity.total, activity.done];

  // A remark, such as that on a deletion, has no comparison.
  showDescription(view.message, view.message?.comparison ? judged : null, view.is_main ? review : null);
  byId("message").classList.toggle("judged", activity.type === "retrying" || view.rows.some((row) => row.judged));
}
