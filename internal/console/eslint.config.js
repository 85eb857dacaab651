import js from '@eslint/js';
import globals from 'globals';

const markupSinks = ['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'setHTMLUnsafe', 'createContextualFragment'];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error', 'no-var': 'error', 'no-eval': 'error', 'no-implied-eval': 'error' } },
  {
    files: ['web/**/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-console': 'error',
      'no-restricted-properties': ['error', ...markupSinks.map((property) => ({ property, message: 'Text goes through h().' }))],
    },
  },
  // Tests hand some of their functions to the page.
  { files: ['test/**/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
