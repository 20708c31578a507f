import { ask, quoteName } from '../api.js';
import { badge, button, card, el, empty, fill, heading, muted, problem } from '../dom.js';
import { count, duration } from '../format.js';
import { tableLink } from '../links.js';
import { listing } from '../listing.js';
import { poll } from '../poll.js';

/**
 * @typedef {Record<'JOB_ID' | 'JOB_NAME' | 'TABLE_SCHEMA' | 'TABLE_NAME', string>} OfJob
 * @typedef {OfJob & Record<'STATE' | 'REASON' | 'TOPIC' | 'LAG_MESSAGES' | 'LAG_SECONDS' | 'LOADED_ROWS' | 'BAD_MESSAGES', string>} RoutineLoad
 * @typedef {OfJob & Record<'ERROR_TIME' | 'KAFKA_PARTITION' | 'KAFKA_OFFSET' | 'ERROR_MESSAGE' | 'MESSAGE', string>} BadMessage
 */

const MOST_ROWS = 50;

/** @param {string} state @param {string | null} reason */
function stateBadge(state, reason) {
  return state !== 'RUNNING' ? badge(state.toLowerCase(), 'warn') : reason ? badge('retrying', 'bad') : badge('running', 'good');
}

/** @param {import('../app.js').Visit} visit */
export function show({ root, signal }) {
  const refusal = el('div');

  /** @param {string} label @param {string} statement */
  const action = (label, statement) => button(label, () => ask([statement])
    .then(refresh)
    .then(() => fill(refusal), (failure) => fill(refusal, problem(failure))));

  /** @param {RoutineLoad} job */
  function steering(job) {
    const verb = job.STATE === 'RUNNING' ? 'Pause' : 'Resume';
    return action(verb, `${verb} ROUTINE LOAD FOR ${quoteName(job.TABLE_SCHEMA)}.${quoteName(job.JOB_NAME)}`);
  }

  const loads = listing([
    { title: 'State', cell: (job) => stateBadge(job.STATE, job.REASON) },
    { title: 'Job', cell: (job) => el('div', {}, job.JOB_NAME, job.REASON && el('div', { className: 'error-line' }, job.REASON)), className: 'wide' },
    { title: 'Topic', cell: (job) => job.TOPIC },
    { title: 'Table', cell: (job) => tableLink(job.TABLE_SCHEMA, job.TABLE_NAME) },
    { title: 'Messages behind', cell: (job) => count(job.LAG_MESSAGES), className: 'number' },
    { title: 'Time behind', cell: (job) => duration(`${job.LAG_SECONDS}000`), className: 'number' },
    { title: 'Rows', cell: (job) => count(job.LOADED_ROWS), className: 'number' },
    { title: 'Bad', cell: (job) => count(job.BAD_MESSAGES), className: 'number' },
    { title: '', cell: steering, className: 'number' },
  ], (/** @type {RoutineLoad} */ job) => job.JOB_ID, empty('No routine load', 'CREATE ROUTINE LOAD makes a job that loads a Kafka topic.'));

  const bad = listing([
    { title: 'Time', cell: (each) => each.ERROR_TIME },
    { title: 'Job', cell: (each) => each.JOB_NAME },
    { title: 'Partition', cell: (each) => each.KAFKA_PARTITION, className: 'number' },
    { title: 'Offset', cell: (each) => each.KAFKA_OFFSET, className: 'number' },
    { title: 'Message', cell: (each) => el('div', {}, el('code', {}, each.MESSAGE), el('div', { className: 'error-line' }, each.ERROR_MESSAGE)), className: 'wide' },
  ], (/** @type {BadMessage} */ each) => [each.JOB_ID, each.KAFKA_PARTITION, each.KAFKA_OFFSET, each.ERROR_TIME].join(), empty('No bad message', 'A message that cannot be loaded shows here, with the cause.'));

  async function refresh() {
    const [jobs, errors] = await ask([
      "SELECT * FROM information_schema.ROUTINE_LOAD_JOBS WHERE STATE <> 'STOPPED' ORDER BY TABLE_SCHEMA, JOB_NAME",
      `SELECT JOB_ID, JOB_NAME, ERROR_TIME, KAFKA_PARTITION, KAFKA_OFFSET, ERROR_MESSAGE, LEFT(MESSAGE, 200) AS MESSAGE
        FROM information_schema.ROUTINE_LOAD_ERRORS ORDER BY ERROR_TIME DESC, KAFKA_OFFSET DESC LIMIT ${MOST_ROWS}`]);
    loads.update(jobs.rows);
    bad.update(errors.rows);
  }

  fill(root,
    heading('Jobs', muted('Refreshed as you watch')),
    poll(refresh, signal),
    refusal,
    card('Routine loads', loads.element),
    card('Bad messages', bad.element));
}
