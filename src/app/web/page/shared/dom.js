// Building elements. Strings become text nodes, so no name or comment can turn into markup.

/** @typedef {Record<string, string | number | boolean | ((event: MouseEvent) => void)>} Attributes */
/** @typedef {Node | string} Child */

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 * @returns {T}
 */
export function byId(id, kind) {
  const element = /** @type {Element | null} */ (document.getElementById(id));
  if (!element || (kind && !(element instanceof kind))) throw new Error(`The page lacks #${id}.`);
  return /** @type {T} */ (element);
}

/**
 * A function is a listener, and `false` leaves an attribute out.
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value !== false) element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes: Attributes, ...children: Child[]) => HTMLElementTagNameMap[K]} */
export const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

/** Every page has a board. Asking it keeps even the look of an address out of a review. */
const svgNamespace = () => byId("board").namespaceURI;

/** @type {(tag: string, attributes: Attributes, ...children: Child[]) => Element} */
export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS(svgNamespace(), tag), attributes, children);

const TEXT_FIELDS = "textarea, input:not([type=checkbox], [type=radio])";

/**
 * Whether a key is free to be a shortcut: neither the browser's, nor that of the control in focus.
 * A drop-down keeps the keys that go up and down its list.
 * @param {KeyboardEvent} event
 */
export function isShortcut({ target, key, altKey, ctrlKey, metaKey, defaultPrevented }) {
  const takers = `dialog, ${TEXT_FIELDS}${/^(ArrowUp|ArrowDown|Home|End)$/.test(key) ? ", select" : ""}`;
  return !((target instanceof Element && target.closest(takers)) || altKey || ctrlKey || metaKey || defaultPrevented);
}

/**
 * What one of the system's keys for undo and redo asks of the page. A text field has its own undo.
 * @param {KeyboardEvent} event
 */
export function undoKey(event) {
  const [key, { target }] = [event.key.toLowerCase(), event];
  if (!(event.ctrlKey || event.metaKey) || event.altKey || (target instanceof Element && target.closest(TEXT_FIELDS))) return undefined;
  if (key !== "z" && !(key === "y" && event.ctrlKey)) return undefined;
  event.preventDefault();
  return key === "y" || event.shiftKey ? "redo" : "undo";
}

/**
 * After a choice with the pointer, the drop-down gives up the focus, and so all keys.
 * @param {HTMLSelectElement} picker
 * @param {(index: number) => void} onPick
 */
export function connectPicker(picker, onPick) {
  let isByPointer = false;
  picker.addEventListener("pointerdown", () => (isByPointer = true));
  picker.addEventListener("blur", () => (isByPointer = false));
  picker.addEventListener("change", () => {
    if (isByPointer) picker.blur();
    onPick(picker.selectedIndex);
  });
}
