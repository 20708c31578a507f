import { signIn } from './api.js';
import { el, field, fill, muted, notice, problem } from './dom.js';
import { draft } from './draft.js';

/** @param {() => void} then called once the user is signed in */
export function signInForm(then) {
  // Signing out drops the draft, so one that is left is of a sign-in that ended by itself.
  const ended = draft()?.user;
  const user = el('input', { name: 'user', value: ended ?? 'root', required: true, autocomplete: 'username', autocapitalize: 'off' });
  const password = el('input', { name: 'password', type: 'password', autocomplete: 'current-password' });
  const outcome = el('div');

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    signIn(user.value, password.value).then(then, (failure) => fill(outcome, problem(failure)));
  }

  queueMicrotask(() => (ended ? password : user).focus());
  return el('main', { className: 'sign-in' },
    el('form', { className: 'card', onsubmit: submit },
      el('h1', { className: 'brand' }, el('img', { src: 'console/icon.svg', alt: '' }), 'Varve'),
      ended
        ? notice('Your sign-in has ended. Sign in again to go on where you were.')
        : muted('Sign in with a database account. On a new server, root has no password.'),
      field('User', user),
      field('Password', password),
      el('button', { className: 'primary' }, 'Sign in'),
      outcome));
}
