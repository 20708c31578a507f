// A table's partitions as bars: as wide as their range of time, as high as their size, and coloured by when they expire.
// Partitions that are not ranges of time stand side by side, in their order. So do those that lie too far apart to be seen on
// one scale, as after a stray row from 1970. Partitions of the same period share its width.

import { el, muted } from './dom.js';
import { bytes, DAY, plural, relative, seconds } from './format.js';
import { drawPlot, nearest, swatch } from './plot.js';

/**
 * A row of SHOW RETENTION FROM.
 * @typedef {object} Partition
 * @property {string} PartitionName
 * @property {string} Range
 * @property {string | null} RangeStart
 * @property {string | null} RangeEnd
 * @property {string} Rows
 * @property {string} Bytes
 * @property {string | null} Rule
 * @property {string | null} ExpiresAt
 * @property {'drop' | 'keep'} NextPass
 * @property {string} ExpiringRows
 * @property {'yes' | 'no'} Merged
 * @property {string | null} Note why it has no expiry date
 *
 * @typedef {{from: number, to: number, partition: Partition}} Bar
 */

const FATES = /** @type {const} */ ({
  expired: { label: 'Expired', colour: 'red', tone: 'bad' },
  soon: { label: 'Expires within 7 days', colour: 'amber', tone: 'warn' },
  later: { label: 'Expires later', colour: 'teal', tone: 'good' },
  undated: { label: 'No expiry date', colour: 'blue', tone: 'plain' },
});
/** A merged partition has this colour until its expiry is near. */
const MERGED = /** @type {const} */ ({ label: 'Merged', colour: 'violet' });
const LEAST_COVERAGE = 0.03;
const FEWEST_PLACES = 4;
const BYTE_STEPS = Array.from({ length: 56 }, (_, power) => 2 ** power);

/** @param {Partition} partition @param {number} now */
export function fateOf({ NextPass, ExpiresAt }, now) {
  if (NextPass === 'drop') {
    return FATES.expired;
  }
  return ExpiresAt === null ? FATES.undated : seconds(ExpiresAt) - now <= 7 * DAY ? FATES.soon : FATES.later;
}

/** @param {Partition} partition @param {number} now */
export function expiryOf({ NextPass, ExpiresAt }, now) {
  return NextPass === 'drop' ? 'at the next pass' : ExpiresAt && relative(seconds(ExpiresAt), now);
}

/** @param {HTMLElement} parent @param {Partition[]} partitions at least one @param {number} now @param {AbortSignal} signal */
export function drawTimeline(parent, partitions, now, signal) {
  const timed = partitions.every(({ RangeStart, RangeEnd }) => RangeStart ?? RangeEnd) ? apart(inTime(partitions)) : null;
  const byTime = timed !== null && coverage(timed) >= LEAST_COVERAGE;
  const bars = (byTime ? timed : inOrder(partitions))
    .map((bar) => ({ ...bar, size: Number(bar.partition.Bytes), fate: lookOf(bar.partition, now) }));
  const [first, last] = [bars[0].from, bars[bars.length - 1].to];
  const showsNow = byTime && now > first - (last - first) && now < last + (last - first);
  const [from, to] = showsNow ? [Math.min(first, now), Math.max(last, now)] : [first, last];
  const margin = (to - from) * Math.max(0.02, (FEWEST_PLACES / bars.length - 1) / 2);

  drawPlot(parent, {
    description: 'The size and expiry of each partition. The grid below has the same figures',
    stops: bars.map((bar) => (bar.from + bar.to) / 2),
    span: [from - margin, to + margin],
    axis: byTime ? 'time' : partitions.map(({ PartitionName }) => PartitionName),
    extent: (left, right) => [0, bars.reduce((most, bar) => (bar.to > left && bar.from < right ? Math.max(most, bar.size) : most), 4)],
    yLabel: bytes,
    ySteps: BYTE_STEPS,
    draw(canvas) {
      bars.forEach((bar) => canvas.bar(bar.from, bar.to, bar.size, bar.fate.colour));
      if (byTime && isForNull(bars[0].partition)) {
        canvas.marker((bars[0].from + bars[0].to) / 2, 'NULL');
      }
      if (showsNow) {
        canvas.marker(now, 'now');
      }
    },
    tooltip(x) {
      const { partition, fate } = nearest(bars, (bar) => Math.max(bar.from - x, x - bar.to));
      const expiry = expiryOf(partition, now);
      return [
        el('strong', {}, partition.PartitionName),
        muted(partition.Range),
        el('span', {}, `${bytes(partition.Bytes)}, ${plural(partition.Rows, 'row')}`),
        ...(partition.Merged === 'yes' ? [muted('Merged from smaller partitions')] : []),
        ...(Number(partition.ExpiringRows) > 0 ? [muted(`${plural(partition.ExpiringRows, 'row')} due to expire`)] : []),
        swatch(fate.colour, expiry ? `Dropped ${expiry}` : FATES.undated.label),
      ];
    },
  }, signal);

  parent.append(el('div', { className: 'legend' },
    ...[...Object.values(FATES), MERGED].map((fate) => {
      const total = bars.filter((bar) => bar.fate === fate).length;
      return total > 0 && swatch(fate.colour, fate.label, muted(plural(total, 'partition')));
    }),
    timed && !byTime && muted('Gaps in time are left out'),
    el('span', { className: 'muted hint' }, 'Drag to zoom in, double-click to zoom out')));
}

/**
 * A range with an open end is drawn as wide as a typical one. The range for NULL stands right before the next.
 *
 * @param {Partition[]} partitions @returns {Bar[]}
 */
function inTime(partitions) {
  const ends = partitions.map(({ RangeStart, RangeEnd }) => [RangeStart, RangeEnd].map((end) => (end === null ? NaN : seconds(end))));
  const widths = ends.map(([from, to]) => to - from).filter((width) => width > 0).sort((a, b) => a - b);
  const typical = widths[Math.floor((widths.length - 1) / 2)] ?? DAY;
  if (ends.length > 1 && isForNull(partitions[0])) {
    ends[0][1] = ends[1][0];
  }
  return ends.map(([from, to], i) => ({
    from: Number.isNaN(from) ? to - typical : from,
    to: Number.isNaN(to) ? from + typical : to,
    partition: partitions[i],
  }));
}

/** @param {Partition} partition @param {number} now */
function lookOf(partition, now) {
  const fate = fateOf(partition, now);
  return partition.Merged === 'yes' && (fate === FATES.later || fate === FATES.undated) ? MERGED : fate;
}

/** In order of time, with each period divided among its partitions. Null if they overlap in any other way. @param {Bar[]} bars */
function apart(bars) {
  /** @type {Map<string, Bar[]>} */
  const periods = new Map();
  for (const bar of [...bars].sort((a, b) => a.from - b.from)) {
    const key = `${bar.from} ${bar.to}`;
    const peers = periods.get(key) ?? [];
    peers.push(bar);
    periods.set(key, peers);
  }
  const groups = [...periods.values()];
  if (groups.some(([{ from, to }], i) => to <= from || (i > 0 && from < groups[i - 1][0].to))) {
    return null;
  }
  return groups.flatMap((peers) => peers.map(({ from, to, partition }, i) => (
    { from: from + ((to - from) * i) / peers.length, to: from + ((to - from) * (i + 1)) / peers.length, partition })));
}

/** Its range lies before the year 0. @param {Partition} partition */
function isForNull({ RangeStart, RangeEnd }) {
  return RangeStart === null && Boolean(RangeEnd?.startsWith('0000-01-01'));
}

/** The share of their span that bars fill. @param {Bar[]} bars */
function coverage(bars) {
  return bars.reduce((total, { from, to }) => total + to - from, 0) / (bars[bars.length - 1].to - bars[0].from);
}

/** @param {Partition[]} partitions @returns {Bar[]} */
function inOrder(partitions) {
  return partitions.map((partition, i) => ({ from: i - 0.5, to: i + 0.5, partition }));
}
