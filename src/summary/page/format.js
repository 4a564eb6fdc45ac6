// Numbers as text, with the digits and units of the terminal's view.
import {clamp, verdicts} from './data.js';

const TIME_UNITS = [' fs', ' ps', ' ns', ' us', ' ms', ' s'];
const PREFIXES = ['', 'k', 'M', 'G', 'T', 'P'];
const wholeFormat = new Intl.NumberFormat('en', {maximumFractionDigits: 0});

// 0 if a tick has no length.
export const tickSeconds = verdicts.tick_seconds;

export const isNone = (value) => value === undefined || value === null || Number.isNaN(value);
const orDash = (format) => (value) => isNone(value) ? '–' : format(value);

export const number = orDash((value) => {
  const size = Math.abs(value);
  if (size >= 1000 && size < 1e19) return wholeFormat.format(value);
  return String(Number(value.toPrecision(size < 1 ? 3 : 4)));
});

export const percent = orDash((share) => Number.isFinite(share) ? `${(100 * share).toFixed(1)}%` : '–');
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

function scaled(amount, suffixes, format = number, rounding = 0.05) {
  let step = 0;
  for (; step < suffixes.length - 1 && Math.abs(amount) >= 1000 - rounding; step++) amount /= 1000;
  return format(amount) + suffixes[step];
}

export const short = orDash((value) => Math.abs(value) >= 1e6 ? scaled(value, PREFIXES) : number(value));

// For a table or an axis, which has no room to say "cycles".
export const time = orDash((ticks) => ticks && tickSeconds ? scaled(ticks * tickSeconds * 1e15, TIME_UNITS) : number(ticks));
export const duration = orDash((ticks) => tickSeconds ? time(ticks) : counted(ticks, 'cycle'));

// With the digits that tell it from the next tick.
export function exactTime(tick) {
  if (!tick || !tickSeconds) return number(tick);
  const digits = clamp(Math.floor(Math.log10(tick)) + 3, 4, 15);
  return scaled(tick * tickSeconds * 1e15, TIME_UNITS, (amount) => Number(amount.toPrecision(digits)), 1e-9);
}

export const moment = (tick = 0) => tickSeconds ? exactTime(tick) : `cycle ${number(tick)}`;

function perTime(space, unit) {
  const suffixes = PREFIXES.map((prefix) => `${space}${prefix}${unit}/s`);
  return orDash((perTick) => {
    if (!perTick) return '0';
    return tickSeconds ? scaled(perTick / tickSeconds, suffixes) : `${number(perTick)}${space}${unit}/cycle`;
  });
}

export const rate = perTime('', '');
export const bandwidth = perTime(' ', 'B');

// The longest of some durations. It is only a bound if one whose ends were not both recorded is longer still.
export function longestTime(durations, longestPart) {
  const whole = durations && (durations.max ?? 0);
  return longestPart > (whole ?? 0) ? `≥ ${time(longestPart)}` : time(whole);
}

export const objectName = (kind, id = 0) => `${kind} ${id}`;
