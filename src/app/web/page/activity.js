// The card that says what is going on, with the buttons that make sense now.

/** @import { Activity, View } from "./messages.d.ts" */
/** @import { Child } from "./shared/dom.js" */
import { byId, html } from "./shared/dom.js";
import { costliestPly, describeMove } from "./shared/summary.js";
import { COLOURS, discIcon, discs, numbered } from "./shared/words.js";

const LEAVING = { analysing: "", reviewing: "Stop review", playing: "Analyse", retrying: "Show answer" };

/**
 * For each button by its id, whether it applies. The keys go by this too.
 * @param {View} view
 */
export function offers({ activity, legal, rows, needs_review: needsReview, last, judged, is_main: isMain }) {
  const isFree = activity.type === "analysing" || activity.type === "reviewing";
  const isPlayedOut = activity.type === "playing" && activity.is_finished;
  const hasMistakes = rows.some((row) => row.judged?.mistake);
  return {
    pass: legal.includes("pass"),
    review: needsReview && (activity.type === "analysing" || isPlayedOut),
    mistake: activity.type === "retrying" || (isFree && hasMistakes),
    retry: activity.type === "retrying" ? activity.attempt !== null : isFree && (hasMistakes || Boolean(judged?.loss)),
    "take-back": activity.type === "playing" && activity.can_take_back,
    leave: activity.type !== "analysing",
    promote: isFree && !isMain,
    delete: isFree && last !== null,
  };
}

/**
 * @param {Extract<Activity, { type: "retrying" }>} retry
 * @returns {Child[]}
 */
function describeRetry({ mistake, attempt }) {
  if (!attempt) return mistake ? [`Find a better move for ${COLOURS[mistake.side]} than ${numbered(mistake)}.`] : [];
  if (!attempt.verdict) return [`Judging ${attempt.move}\u2026`];
  const { loss, is_good: isGood, exact } = attempt.verdict;
  const cost = `${exact ? "" : "about "}${discs(loss)} ${loss === 1 ? "disc" : "discs"}`;
  if (!isGood) return [html("span", { class: "loss" }, `${attempt.move} loses ${cost}.`), " There is a better move."];
  return [html("strong", {}, loss === 0 ? `${attempt.move} is the best move.` : `${attempt.move} is good: it loses only ${cost}.`)];
}

/**
 * A sentence on the last move, and the line that was best.
 * @param {View} view
 * @returns {Child[][]}
 */
function describe({ activity, judged, review, is_main: isMain }) {
  if (activity.type === "retrying") return [describeRetry(activity), []];
  if (!judged || activity.type === "playing") return [[], []];
  const [headline, comparison, line] = describeMove(judged, "played", isMain && !!review && judged.ply === costliestPly(review));
  return [[...headline, ". ", ...comparison], line];
}

/** @param {View} view */
export function showActivity(view) {
  const { activity } = view;
  const isEnginesTurn = activity.type === "playing" && !view.is_over && view.legal.length === 0;
  const icon = view.is_over ? [] : [discIcon(view.side), " "];
  byId("status").replaceChildren(...icon, view.status, isEnginesTurn ? " (the engine)" : "");
  const focus = document.activeElement;
  for (const [id, applies] of Object.entries(offers(view))) byId(id).hidden = !applies;
  if (focus instanceof HTMLElement && focus.hidden) byId("list").focus({ preventScroll: true });
  byId("retry").textContent = activity.type === "retrying" || view.judged?.loss ? "Try again" : "Try the mistakes";
  byId("leave").textContent = LEAVING[activity.type];

  const progress = byId("progress", HTMLProgressElement);
  progress.hidden = activity.type !== "reviewing";
  if (activity.type === "reviewing") [progress.max, progress.value] = [activity.total, activity.done];

  const [comparison, line] = describe(view);
  byId("activity").classList.toggle("judged", view.review !== null && view.is_main);
  byId("comparison").replaceChildren(...comparison);
  byId("line").replaceChildren(...line);
}
