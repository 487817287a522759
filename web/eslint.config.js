import js from "@eslint/js";

// TypeScript knows the browser's names, and finds any that are undefined.
export default [js.configs.recommended, { rules: { "no-undef": "off" } }];
