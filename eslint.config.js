// eslint's recommended rules, with the globals of the place where each file runs.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist/", "lib/", "target/", "web/package/src/generated/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.nodeBuiltin } },
  { files: ["web/kernel/js/**"], languageOptions: { globals: globals.worker } },
  // Browser tests hold functions that run in the page.
  { files: ["web/page/js/**/*.js", "tests/{browser,package}/**", "bench/**/*.{js,mjs}"], languageOptions: { globals: globals.browser } },
];
