// Single objects, hop by hop: the slowest, and the oldest that never ended.
import {clamp, summary, verdicts} from './data.js';
import {bar, card, chooser, command, element, fraction, hint, live, pagedTable, styled} from './elements.js';
import {counted, duration, isNone, moment, objectName, time} from './format.js';
import {eitherOf, ownerLink, pathLink} from './links.js';
import {setting} from './settings.js';

// The hops in order, with a step for each stretch that no entity accounts for.
function stepsOf({begin, ticks, hops = [], pooled_hops: pooled}) {
  const steps = [];
  let covered = begin;
  const coverUntil = (tick) => {
    if (tick > covered) steps.push({gap: pooled ? 'in other hops, or in no entity' : 'in no entity', begin: covered, ticks: tick - covered});
  };
  for (const hop of hops) {
    const step = {begin: 0, ticks: 0, hop, ...hop};
    coverUntil(step.begin);
    steps.push(step);
    covered = Math.max(covered, step.begin + step.ticks);
  }
  coverUntil(begin + ticks);
  return steps;
}

function hopTables(name, journey, marked) {
  const steps = stepsOf(journey);
  const span = steps.reduce((end, step) => Math.max(end, step.begin + step.ticks - journey.begin), Math.max(journey.ticks, 1));
  const placeOf = (tick) => clamp((tick - journey.begin) / span, 0, 1);
  const track = (kind, {begin = 0, ticks = 0, median}) => element('div.track',
    bar(kind, placeOf(begin), placeOf(begin + ticks) - placeOf(begin)),
    !isNone(median) && styled(element('div.median'), {left: fraction(placeOf(begin + median))}));
  const label = (step) => [pathLink(step.path),
    step.child_kind && element('span.soft', ` (${objectName(step.child_kind, step.child_id)})`), step.open && element('span.tag', 'still there')];
  return element('div.hops',
    pagedTable(`hops.${name}`, steps, 40, ['Hop', '', '#Time', '#Own', '#Median'], (step) => [
      step.gap ? element('i.soft', step.gap) : label(step), track(step.gap ? 'div.gap' : step.hop === marked ? 'div.worst' : 'div', step),
      time(step.ticks), time(step.gap ? step.ticks : step.own_ticks), time(step.median)]),
    journey.pooled_hops && hint(`${counted(journey.pooled_hops, 'more hop')} took ${duration(journey.pooled_ticks ?? 0)}.`),
    journey.activities && pagedTable(`tied.${name}`, journey.activities, 4, ['Activity', '', '#Time', '#After', '#'], (activity) =>
      [[`${activity.name}, on `, ownerLink(activity.path)], track('div.tied', activity), time(activity.ticks ?? 0), time((activity.begin ?? 0) - journey.begin), '']),
    journey.pooled_activities && hint(`${counted(journey.pooled_activities, 'more activity was', 'more activities were')} not kept.`));
}

function verdictOn(journey, hop) {
  if (hop?.open) return ['It has been in ', pathLink(hop.path), ` since ${moment(hop.begin)}.`];
  const outside = journey.unaccounted_ticks && `It spent ${duration(journey.unaccounted_ticks)} in no entity.`;
  if (!hop) return outside;
  const excess = hop.excess_ticks ?? hop.ticks - hop.median;
  return [`It spent ${duration(hop.own_ticks ?? hop.ticks)} in `, pathLink(hop.path), `, ${duration(excess)} more than is usual there. `, outside];
}

const advice = (journey, verdict) => verdicts.recorded ? [hint('To see it in Perfetto:'), command(verdict.command)]
  : [hint('To trace just this stretch, run the model again with:'), command(journey.trace_options), hint('And then:'), command(verdict.command)];

function journeyCard(list, rank, verb) {
  const journey = {begin: 0, ticks: 0, ...summary[list][rank]};
  const verdict = verdicts[list][rank];
  const marked = journey.hops?.[verdict.marked_hop];
  const median = isNone(journey.median) ? '' : ` (median ${duration(journey.median)})`;
  return card(`${objectName(journey.kind, journey.id)} ${verb} ${duration(journey.ticks)} from ${moment(journey.begin)}${median}`,
    element('p', verdictOn(journey, marked)),
    hint('Made by ', pathLink(journey.creator), (journey.args ?? []).map((arg) => ` · ${arg.name}=${arg.text}`)),
    hopTables(list, journey, marked),
    journey.waits && element('div.waits', pagedTable(`waits.${list}`, journey.waits, 4, ['Waiting at the end', 'For', 'Reason', '#Since'], (wait) =>
      [[pathLink(wait.path), wait.starved && element('span.tag', 'starved')], eitherOf(wait.on), wait.reason, moment(wait.since)])),
    advice(journey, verdict));
}

// `list` is a key of the summary.
function journeyBrowser(list, verb, first) {
  const chosen = () => summary[list][Number(setting(list))] ? Number(setting(list)) : first;
  const options = summary[list].map((journey, rank) => [rank, [element('span.name', objectName(journey.kind, journey.id)),
    journey.hung && element('span.tag', 'hung'), element('span.number', time(journey.ticks ?? 0))]]);
  return element('div.journeys', chooser('div.card.choices', list, options, chosen), live(() => journeyCard(list, chosen(), verb)));
}

export const slowestSection = () => [
  hint('The slowest objects, hop by hop. A mark shows where a median stay would have ended. Own time leaves out stays that began later.'),
  journeyBrowser('slowest', 'took', 0),
];

const firstHung = summary.stuck.findIndex((journey) => journey.hung);
export const isAnythingStuck = firstHung >= 0 || summary.cycles.length > 0;

export const stuckSection = () => [
  hint('The oldest objects with no recorded end. ',
    firstHung >= 0 ? 'Any that is not marked as hung may be merely in flight. ' : !isAnythingStuck && 'None is hung: they may be merely in flight. ',
    !isNone(summary.last_finish) && `The last object finished at ${moment(summary.last_finish)}.`),
  journeyBrowser('stuck', 'has taken', Math.max(firstHung, 0)),
];
