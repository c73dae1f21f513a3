// `make lint` runs ESLint with this. The packages are in its cache, which `require` finds through NODE_PATH.

const js = require("@eslint/js");
const globals = require("globals");

/** The pages' files that are older than this check. A new file does not go here. */
const EXEMPT = [
  "api", "device", "dom", "frame", "idle", "keyboard", "kiosk", "kiosk-words", "labels", "language", "marks",
  "overview", "queue", "record", "sign-names", "staff", "staff-words",
];

module.exports = [
  { ignores: EXEMPT.map((name) => `firmware/appliance/pages/${name}.js`) },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
];
