import { ask } from '../api.js';
import { badge, card, el, empty, figures, fill, heading } from '../dom.js';
import { count, duration } from '../format.js';
import { listing } from '../listing.js';
import { poll } from '../poll.js';

/** @typedef {{BackendId: string, Address: string, Alive: string, JoinTime: string, LeaveTime: string | null}} Backend */

/** @param {import('../app.js').Visit} visit */
export function show({ root, signal }) {
  /** @type {import('../listing.js').Column<Backend>[]} */
  const columns = [
    { title: 'State', cell: (node) => (node.Alive === 'true' ? badge('alive', 'good') : badge('lost', 'bad')) },
    { title: 'Id', cell: (node) => node.BackendId },
    { title: 'Address', cell: (node) => node.Address, className: 'wide' },
    { title: 'Joined', cell: (node) => node.JoinTime.slice(0, 19) },
    { title: 'Left', cell: (node) => node.LeaveTime?.slice(0, 19) },
  ];
  const nodes = listing(columns, (node) => `${node.BackendId} ${node.JoinTime}`,
    empty('No storage node has joined', 'Tables can be neither read nor written until one does. Start one with ', el('code', {}, 'varve node'), '.'));
  const body = el('div', { className: 'page', hidden: true });
  const summary = el('div');
  fill(body, summary, card('Storage nodes', nodes.element));

  async function refresh() {
    const [backends, status] = await ask(['SHOW BACKENDS', 'SHOW STATUS']);
    const values = new Map(status.rows.map((row) => [row.Variable_name, row.Value]));
    nodes.update(backends.rows);
    fill(summary, figures([
      ['Live nodes', count(backends.rows.filter((node) => node.Alive === 'true').length)],
      ['Connections', count(values.get('Threads_connected'))],
      ['Uptime', duration(values.get('Uptime') * 1000)],
    ]));
    body.hidden = false;
  }

  fill(root, heading('Nodes'), poll(refresh, signal), body);
}
