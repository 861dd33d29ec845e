// Run from the repository's root. The review page's own script and its test are not linted.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["src/app/web/**", "bindings/wasm/site/**"], languageOptions: { globals: globals.browser } },
  // Tests hand functions to the browser.
  { files: ["tests/web/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
