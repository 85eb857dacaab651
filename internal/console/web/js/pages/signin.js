// Asks for the token, when the server wants one.

import { Action } from '../lib/action.js';
import { Problem, signIn } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { bind, button, failure, field, form } from '../parts/basics.js';
import { logo } from '../parts/icons.js';

export function signInPage() {
  const typed = { token: '' };
  const trying = new Action();
  const submit = () => trying.run(async () => {
    try {
      await signIn(typed.token.trim());
    } catch (cause) {
      throw cause instanceof Problem && cause.status === 401 ? new Error('That is not the token. Copy it again from the config.') : cause;
    }
    typed.token = '';
  });
  return () => h('main.alone', form('form.card.stack', submit,
    h('h1.brand', logo(), 'tandem'),
    field('Token',
      h('input', { type: 'password', autocomplete: 'current-password', required: true, mounted: (/** @type {HTMLElement} */ input) => input.focus(), ...bind(typed, 'token') }),
      ['It is ', h('code', 'token'), " in this server's config. This browser stays signed in for 30 days."]),
    failure(trying.error),
    button('Sign in', { type: 'submit', class: 'primary', busy: trying.busy })));
}
