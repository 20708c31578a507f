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
 * @typedef {Record<'JOB_ID' | 'DATABASE' | 'TASK_NAME', string>} OfTask
 * @typedef {OfTask & Record<'STATE' | 'REASON' | 'SCHEDULE' | 'DEFINITION' | 'NEXT_RUN_TIME' | 'LAST_RUN_STATE' | 'LAST_ERROR', string>} Task
 * @typedef {OfTask & Record<'QUERY_ID' | 'STATE' | 'PROCESS_TIME' | 'FINISH_TIME' | 'AFFECTED_ROWS' | 'ERROR_MESSAGE', string>} Run
 * @typedef {Record<'PIPE_ID' | 'DATABASE_NAME' | 'PIPE_NAME' | 'STATE' | 'TABLE_NAME' | 'LOAD_STATUS' | 'LAST_ERROR', string>} Pipe
 */

const MOST_ROWS = 50;
const MOST_RUNS = 15;

/** @param {string} state @param {string | null} reason */
function stateBadge(state, reason) {
  return state !== 'RUNNING' ? badge(state.toLowerCase(), 'warn') : reason ? badge('retrying', 'bad') : badge('running', 'good');
}

/** @type {Record<string, Parameters<typeof badge>[1]>} */
const TONES = { RUNNING: 'busy', SUCCESS: 'good', FAILED: 'bad', ERROR: 'bad', SUSPENDED: 'warn', FINISHED: 'plain' };

/** @param {string} state */
const plainBadge = (state) => badge(state.toLowerCase(), TONES[state]);

/** @param {Task} task */
function taskBadge(task) {
  if (task.LAST_RUN_STATE === 'RUNNING') {
    return plainBadge('RUNNING');
  }
  const failed = task.LAST_RUN_STATE === 'FAILED';
  if (task.STATE === 'FINISHED') {
    return plainBadge(failed ? 'FAILED' : 'FINISHED');
  }
  return task.STATE === 'PAUSE' ? badge('paused', 'warn') : failed ? badge('failing', 'bad') : badge('waiting', 'good');
}

/** @param {string | null} text */
const errorLine = (text) => text && el('div', { className: 'error-line' }, text);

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

  /** ALTER EVENT would make whoever clicks the definer. @param {Task} task */
  function steerTask(task) {
    const verb = task.STATE === 'ACTIVE' ? 'Pause' : 'Resume';
    return task.STATE !== 'FINISHED' && action(verb, `${verb} JOB WHERE jobId = ${task.JOB_ID}`);
  }

  /** @param {Pipe} pipe */
  function steerPipe(pipe) {
    const [label, verb] = pipe.STATE === 'RUNNING' ? ['Pause', 'SUSPEND'] : ['Resume', 'RESUME'];
    return pipe.STATE !== 'FINISHED' && action(label, `ALTER PIPE ${quoteName(pipe.DATABASE_NAME)}.${quoteName(pipe.PIPE_NAME)} ${verb}`);
  }

  const tasks = listing([
    { title: 'State', cell: taskBadge },
    { title: 'Name', cell: (task) => `${task.DATABASE}.${task.TASK_NAME}` },
    {
      title: 'Statement',
      cell: (task) => el('div', {}, el('code', {}, task.DEFINITION), errorLine(task.REASON), task.LAST_RUN_STATE === 'FAILED' && errorLine(task.LAST_ERROR)),
      className: 'wide',
    },
    { title: 'Schedule', cell: (task) => task.SCHEDULE.replace(/ STARTS '[^']*'/, '') },
    { title: 'Next run', cell: (task) => task.NEXT_RUN_TIME },
    { title: '', cell: steerTask, className: 'number' },
  ], (/** @type {Task} */ task) => task.JOB_ID, empty('No scheduled SQL', 'CREATE EVENT, CREATE JOB and SUBMIT TASK run statements by a timetable.'));

  const runs = listing([
    { title: 'State', cell: (run) => plainBadge(run.STATE) },
    { title: 'Name', cell: (run) => el('div', {}, `${run.DATABASE}.${run.TASK_NAME}`, errorLine(run.ERROR_MESSAGE)), className: 'wide' },
    { title: 'Began', cell: (run) => run.PROCESS_TIME },
    { title: 'Ended', cell: (run) => run.FINISH_TIME },
    { title: 'Rows', cell: (run) => run.AFFECTED_ROWS && count(run.AFFECTED_ROWS), className: 'number' },
  ], (/** @type {Run} */ run) => run.QUERY_ID, empty('No run', 'Each run of scheduled SQL shows here, with its outcome.'));

  const pipes = listing([
    { title: 'State', cell: (pipe) => pipe.STATE === 'RUNNING' ? badge('running', 'good') : plainBadge(pipe.STATE) },
    { title: 'Pipe', cell: (pipe) => el('div', {}, pipe.PIPE_NAME, errorLine(pipe.LAST_ERROR)), className: 'wide' },
    { title: 'Table', cell: (pipe) => tableLink(pipe.DATABASE_NAME, pipe.TABLE_NAME.slice(pipe.DATABASE_NAME.length + 1)) },
    { title: 'Files', cell: (pipe) => count(`${JSON.parse(pipe.LOAD_STATUS).loadedFiles}`), className: 'number' },
    { title: 'Bad', cell: (pipe) => count(`${JSON.parse(pipe.LOAD_STATUS).failedFiles}`), className: 'number' },
    { title: '', cell: steerPipe, className: 'number' },
  ], (/** @type {Pipe} */ pipe) => pipe.PIPE_ID, empty('No pipe', 'CREATE PIPE makes a job that loads each new file once.'));

  const loads = listing([
    { title: 'State', cell: (job) => stateBadge(job.STATE, job.REASON) },
    { title: 'Job', cell: (job) => el('div', {}, job.JOB_NAME, errorLine(job.REASON)), className: 'wide' },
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
    { title: 'Message', cell: (each) => el('div', {}, el('code', {}, each.MESSAGE), errorLine(each.ERROR_MESSAGE)), className: 'wide' },
  ], (/** @type {BadMessage} */ each) => [each.JOB_ID, each.KAFKA_PARTITION, each.KAFKA_OFFSET, each.ERROR_TIME].join(), empty('No bad message', 'A message that cannot be loaded shows here, with the cause.'));

  async function refresh() {
    const [scheduled, history, piped, jobs, errors] = await ask([
      `SELECT JOB_ID, \`DATABASE\`, TASK_NAME, STATE, REASON, SCHEDULE, LEFT(DEFINITION, 200) AS DEFINITION, NEXT_RUN_TIME, LAST_RUN_STATE, LAST_ERROR
        FROM information_schema.TASKS ORDER BY STATE = 'FINISHED', 2, 3, 1`,
      `SELECT QUERY_ID, \`DATABASE\`, TASK_NAME, STATE, PROCESS_TIME, FINISH_TIME, AFFECTED_ROWS, ERROR_MESSAGE
        FROM information_schema.TASK_RUNS ORDER BY PROCESS_TIME DESC, QUERY_ID LIMIT ${MOST_RUNS}`,
      'SELECT PIPE_ID, DATABASE_NAME, PIPE_NAME, STATE, TABLE_NAME, LOAD_STATUS, LAST_ERROR FROM information_schema.PIPES ORDER BY 2, 3',
      "SELECT * FROM information_schema.ROUTINE_LOAD_JOBS WHERE STATE <> 'STOPPED' ORDER BY TABLE_SCHEMA, JOB_NAME",
      `SELECT JOB_ID, JOB_NAME, ERROR_TIME, KAFKA_PARTITION, KAFKA_OFFSET, ERROR_MESSAGE, LEFT(MESSAGE, 200) AS MESSAGE
        FROM information_schema.ROUTINE_LOAD_ERRORS ORDER BY ERROR_TIME DESC, KAFKA_OFFSET DESC LIMIT ${MOST_ROWS}`]);
    tasks.update(scheduled.rows);
    runs.update(history.rows);
    pipes.update(piped.rows);
    loads.update(jobs.rows);
    bad.update(errors.rows);
  }

  fill(root,
    heading('Jobs', muted('Refreshed as you watch')),
    poll(refresh, signal),
    refusal,
    el('div', { id: 'scheduled' }, card('Scheduled SQL', tasks.element)),
    el('div', { id: 'pipes' }, card('Pipes', pipes.element)),
    el('div', { id: 'routine-loads' }, card('Routine loads', loads.element)),
    el('div', { id: 'runs' }, card('Latest runs', runs.element)),
    card('Bad messages', bad.element));
}
