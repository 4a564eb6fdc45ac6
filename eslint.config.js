'use strict';

const js = require('@eslint/js');
const globals = require('globals');

// What the product serves or embeds runs in a browser; everything else runs in Node.js.
const BROWSER_FILES = ['src/**/*.js', 'plugins/**/*.js'];

module.exports = [
  {ignores: ['build*/']},
  {files: ['tools/pfquery', 'tools/pfshot']},
  js.configs.recommended,
  {
    linterOptions: {reportUnusedDisableDirectives: 'error'},
    languageOptions: {ecmaVersion: 2022},
    rules: {
      'eqeqeq': 'error',
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-unused-vars': ['error', {argsIgnorePattern: '^_'}],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {files: BROWSER_FILES, languageOptions: {sourceType: 'script', globals: globals.browser}},
  // The build joins these modules by dropping each line that imports, so an import takes one line and renames nothing.
  {files: ['src/summary/page/*.js'], languageOptions: {sourceType: 'module'}},
  {ignores: BROWSER_FILES, languageOptions: {sourceType: 'commonjs', globals: globals.node}},
  // These hand functions to a page.
  {files: ['tools/pfshot', 'tests/**/*.js'], languageOptions: {globals: globals.browser}},
];
