// Writes pages for the cases, in the current folder. Each function returns a file's name.
'use strict';

const childProcess = require('child_process');
const fs = require('fs');
const path = require('path');

let pageCount = 0;

function execute(program, ...words) {
  childProcess.execFileSync(path.join(process.env.TOP_BUILDDIR, program), words, {stdio: ['ignore', 'ignore', 'pipe']});
}

function pageOfFile(input, ...options) {
  const page = `page${++pageCount}.html`;
  execute('simtrack', 'report', input, '-o', page, ...options);
  return page;
}

// Events are lines of the text format, without their level, in any order of ticks.
function pageOfEvents(events, ...options) {
  const lines = events.flat(Infinity).sort((a, b) => parseInt(a, 10) - parseInt(b, 10)).map((line) => line.replace(' ', ' TRACE '));
  fs.writeFileSync('run.log', `${lines.join('\n')}\n`);
  return pageOfFile('run.log', ...options);
}

function pageOfProgram(program, ...options) {
  const page = `page${++pageCount}.html`;
  execute(program, '--stats-file', page, ...options);
  return page;
}

// The events of an object that stays in each of some [path, ticks] in turn.
function journey(id, description, begin, ...stays) {
  let tick = begin;
  const moves = stays.map(([place, ticks]) => `${(tick += ticks) - ticks} ${place} move #${id}`);
  return [`${begin} ${stays[0][0]} object #${id} ${description}`, moves, `${tick} ${stays.at(-1)[0]} finish #${id}`];
}

const times = (count, make) => Array.from({length: count}, (_, index) => make(index));

module.exports = {
  journey, pageOfEvents, pageOfFile, times,
  pageOfModel: (name, ...options) => pageOfProgram(`models/${name}`, ...options),
  pageOfSample: (...options) => pageOfProgram('tests/stats/sample', ...options),
};
