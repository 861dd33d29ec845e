// Run from the repository's root. The review page's own script and its test are not linted.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["src/app/web/**", "bindings/wasm/**"], languageOptions: { globals: globals.browser } },
  // Tests hand functions to the browser.
  { files: ["tests/web/**", "bindings/speed/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
