// The summary that the page holds, and the verdicts on it. Keys that are zero or empty were left out.

const embedded = (id) => JSON.parse(document.getElementById(id).textContent);

export const summary = {
  caveats: [], metadata: [], cycles: [], blame: [], starved: [], slowest: [], stuck: [], kinds: [], classes: [],
  entities: [], lanes: [], monitors: [], heat: [], errors: [], traffic: [], series: [], interval_starts: [],
  from: 0, until: 0, ticks: 0, cycle_ticks: 0, starved_cycle_ticks: 0,
  ...embedded('summary'),
};

export const verdicts = {findings: [], channels: [], ...embedded('verdicts')};

export const sum = (items, figure) => items.reduce((total, item) => total + (figure(item) ?? 0), 0);
export const highest = (items, figure) => items.reduce((most, item) => Math.max(most, figure(item) ?? 0), 0);
export const ranked = (items, figure) =>
  Array.from(items, (item) => ({item, size: figure(item) ?? 0})).sort((a, b) => b.size - a.size).map(({item}) => item);
export const clamp = (value, least, most) => Math.max(Math.min(value, most), least);

// Every share of the blame is one of this, which counts the cycles.
export const blockedTicks = sum(summary.blame, (row) => row.ticks) + summary.cycle_ticks;
export const starvedTicks = sum(summary.starved, (row) => row.ticks) + summary.starved_cycle_ticks;
export const hasPauses = summary.until - summary.from !== summary.ticks;
export const isSampled = summary.caveats.some((caveat) => caveat.name === 'sampled');
export const deadlocked = new Map(summary.cycles.flatMap((cycle) => cycle.members ?? []).map((member) => [member.path, member]));

// An amount of objects or bytes per tick; or undefined, as for a sample of them.
export const overRun = (amount) => amount && summary.ticks && !isSampled ? amount / summary.ticks : undefined;
export const knownTicks = (row) => (row.ticks ?? 0) - (row.unknown_ticks ?? 0);

// An older summary has this only for the members of a deadlock.
export function longestOpenStay(row) {
  const oldest = deadlocked.get(row.path)?.holds?.[0];
  return row.longest_open_stay ?? (oldest ? summary.until - (oldest.since ?? 0) : 0);
}
