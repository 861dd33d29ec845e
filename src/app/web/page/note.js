// The comment and the marks of the last move. A comment is saved as it is typed.

/** @import { Command, View } from "./messages.d.ts" */
/** @import { Act } from "./view.js" */
import { byId } from "./shared/dom.js";
import { numbered } from "./shared/words.js";

export class NoteEditor {
  #field = byId("comment", HTMLTextAreaElement);
  #buttons = [...byId("marks").querySelectorAll("button")];
  /** The move that the field is for, and its comment in the latest view. */
  #shown = { subject: "", position: "", node: 0, comment: "" };
  /** The comment before this stretch of typing, which one undo brings back. */
  #original = "";
  /** Whether the field has text that no view has confirmed. */
  #isAhead = false;
  /** @type {Extract<Command, { type: "comment" }> | undefined} It takes in further keys while it waits for its turn. */
  #waiting;

  /** @param {Act} act */
  constructor(act) {
    this.act = act;
    for (const button of this.#buttons) button.addEventListener("click", () => act({ type: "mark", mark: button.value }));
    this.#field.addEventListener("focus", () => (this.#original = this.#shown.comment));
    this.#field.addEventListener("keydown", ({ key, isComposing }) => key === "Escape" && !isComposing && this.#field.blur());
    this.#field.addEventListener("input", () => this.#send());
    addEventListener("beforeunload", (event) => this.#isAhead && event.preventDefault());
  }

  /**
   * @param {View} view
   * @param {string} game
   */
  show({ note, last, position }, game) {
    byId("note").hidden = !note;
    if (!note) return;
    const [before, subject] = [this.#shown, `${game} ${note.node} ${position}`];
    this.#shown = { subject, position, node: note.node, comment: note.comment };
    this.#field.placeholder = this.#field.ariaLabel = `Comment on ${last ? numbered(last) : "the game"}`;
    for (const button of this.#buttons) {
      button.disabled = !last;
      button.setAttribute("aria-pressed", String(note.marks.includes(button.value)));
    }

    // The game is left out of this, since an earlier key may have turned it into a copy.
    if (this.#waiting?.node === note.node && position === before.position) return;
    if (subject !== before.subject || note.comment !== this.#field.value) {
      // Text that was typed while the server was gone is sent again, now that it answers.
      if (this.#isAhead && subject === before.subject && note.comment === before.comment) return this.#send();
      this.#original = this.#field.value = note.comment;
    }
    this.#isAhead = false;
  }

  #send() {
    const [text, { node }] = [this.#field.value, this.#shown];
    this.#isAhead = true;
    if (this.#waiting?.node === node) return void (this.#waiting.text = text);
    const command = (this.#waiting = { type: "comment", node, text, is_sequel: false });
    this.act(() => {
      if (this.#waiting === command) this.#waiting = undefined;
      return { ...command, is_sequel: this.#shown.node === node && this.#shown.comment !== this.#original };
    });
  }
}
