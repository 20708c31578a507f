import { ask } from '../api.js';
import { binCard } from '../bin.js';
import { el, field, fill, heading, problem } from '../dom.js';
import { seconds } from '../format.js';

const KINDS = {
  Everything: 'TRUE',
  Databases: 'TableName IS NULL',
  Tables: 'TableName IS NOT NULL AND PartitionName IS NULL',
  Partitions: 'PartitionName IS NOT NULL',
};

/** @param {import('../app.js').Visit} visit */
export async function show({ root, signal }) {
  const kind = el('select', { onchange: () => draw([]) }, ...Object.entries(KINDS).map(([label, value]) => el('option', { value }, label)));
  const [outcome, body] = [el('div', { className: 'page' }), el('div')];

  let drawn = new AbortController();

  /** @param {HTMLElement[]} messages */
  async function draw(messages) {
    drawn.abort();
    drawn = new AbortController();
    const lasts = AbortSignal.any([signal, drawn.signal]);
    fill(outcome, ...messages);
    try {
      const [clock] = await ask(['SELECT NOW() AS now'], signal);
      fill(body, binCard({ title: null, condition: kind.value, now: seconds(clock.rows[0].now) }, draw, lasts));
    } catch (failure) {
      fill(body, problem(failure));
    }
  }

  fill(root, heading('Recycle bin', field('Show', kind)), outcome, body);
  await draw([]);
}
