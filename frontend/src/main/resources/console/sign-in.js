import { signIn } from './api.js';
import { el, field, fill, muted, problem } from './dom.js';

/** @param {() => void} then called once the user is signed in */
export function signInForm(then) {
  const user = el('input', { name: 'user', value: 'root', required: true, autocomplete: 'username', autocapitalize: 'off' });
  const password = el('input', { name: 'password', type: 'password', autocomplete: 'current-password' });
  const outcome = el('div');

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    signIn(user.value, password.value).then(then, (failure) => fill(outcome, problem(failure)));
  }

  return el('main', { className: 'sign-in' },
    el('form', { className: 'card', onsubmit: submit },
      el('h1', { className: 'brand' }, el('img', { src: '/console/icon.svg', alt: '' }), 'Varve'),
      muted('Sign in with a database account. On a new server, root has no password.'),
      field('User', user),
      field('Password', password),
      el('button', { className: 'primary' }, 'Sign in'),
      outcome));
}
