// The frame around the pages, and the choice of a page by the URL's hash.

import { signedIn, signOut } from './api.js';
import { button, el, empty, fill, muted, problem } from './dom.js';
import { claimDraft } from './draft.js';
import { signInForm } from './sign-in.js';

/**
 * A page draws itself into `root`. The signal tells it that the user has left.
 * @typedef {{root: HTMLElement, parameters: URLSearchParams, signal: AbortSignal}} Visit
 * @typedef {{title: string, under?: string, load: () => Promise<{show: (visit: Visit) => unknown}>}} Route
 */

/** @type {Map<string, Route>} */
const ROUTES = new Map([
  ['tables', { title: 'Tables', load: () => import('./pages/tables.js') }],
  ['table', { title: 'Table', under: 'tables', load: () => import('./pages/table.js') }],
  ['sql', { title: 'SQL', load: () => import('./pages/sql.js') }],
  ['upload', { title: 'Upload', load: () => import('./pages/upload.js') }],
  ['queries', { title: 'Queries', load: () => import('./pages/queries.js') }],
  ['loads', { title: 'Loads', load: () => import('./pages/loads.js') }],
  ['jobs', { title: 'Jobs', load: () => import('./pages/jobs.js') }],
  ['bin', { title: 'Recycle bin', load: () => import('./pages/bin.js') }],
  ['nodes', { title: 'Nodes', load: () => import('./pages/nodes.js') }],
]);

const RETRY_MILLIS = 2000;

const main = el('main', { tabIndex: -1 });
const links = [...ROUTES].filter(([, route]) => !route.under).map(([name, { title }]) => el('a', { href: `#/${name}` }, title));
let current = new AbortController();

async function navigate() {
  current.abort();
  current = new AbortController();
  const { signal } = current;
  const [path, query] = location.hash.slice('#/'.length).split('?');
  const name = path || 'tables';
  const route = ROUTES.get(name);
  const root = el('div', { className: 'page' });
  fill(main, root);
  links.forEach((link) => (link.ariaCurrent = link.hash === `#/${route?.under ?? name}` ? 'page' : null));
  document.title = `${route?.title ?? 'Not found'} · Varve`;
  if (!route) {
    fill(root, empty('There is no such page', 'Choose one above.'));
    return;
  }
  addEventListener('unreachable', () => onceServerAnswers(navigate, signal), { once: true, signal });
  try {
    const page = await route.load().catch((cause) => {
      // A browser never asks again for a module that it failed to get.
      onceServerAnswers(() => location.reload(), signal);
      throw new Error('The server does not answer.', { cause });
    });
    signal.throwIfAborted();
    await page.show({ root, parameters: new URLSearchParams(query), signal });
  } catch (failure) {
    root.append(problem(failure));
  }
}

/** @param {() => unknown} action @param {AbortSignal} signal */
async function onceServerAnswers(action, signal) {
  do {
    await new Promise((wake) => setTimeout(wake, RETRY_MILLIS));
  } while (!signal.aborted && !(await fetch('console/icon.svg').then(({ ok }) => ok, () => false)));
  if (!signal.aborted) {
    action();
  }
}

function open() {
  const who = signedIn();
  if (!who) {
    fill(document.body, signInForm(open));
    return;
  }
  claimDraft(who.user);
  fill(document.body,
    el('header', {},
      button('Skip to the page', () => main.focus(), 'skip'),
      el('a', { className: 'brand', href: '#/tables', title: `Varve ${who.version}` }, el('img', { src: 'console/icon.svg', alt: '' }), 'Varve'),
      el('nav', {}, ...links),
      el('div', { className: 'account' }, muted(who.user), button('Sign out', signOut))),
    main);
  addEventListener('hashchange', navigate);
  navigate();
}

open();
