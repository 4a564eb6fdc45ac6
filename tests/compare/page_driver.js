// Shows page.html in frames of a phone's width and a laptop's, and leaves what it sees as the document's text.
'use strict';

const middle = box => ({x: box.left + box.width / 2, y: box.top + box.height / 2});
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const boxes = (parent, selector) => [...parent.querySelectorAll(selector)].map(node => node.getBoundingClientRect());

function labelsFit(chart) {
  const frame = chart.getBoundingClientRect();
  const flat = boxes(chart, 'text:not(.end[transform])');
  const isInside = box => box.left >= frame.left - 1 && box.right <= frame.right + 1 && box.bottom <= frame.bottom + 1;
  return boxes(chart, 'text').every(isInside) && flat.every((a, i) => flat.slice(0, i).every(b => !overlap(a, b)));
}

// Reads each dot's value off the labelled lines, as a person would.
function readDots(chart) {
  const lines = [...chart.querySelectorAll('text.end:not([transform])')].map(label => ({
    value: Number(label.textContent.replaceAll(',', '')),
    y: middle(label.previousSibling.getBoundingClientRect()).y,
  }));
  const [low, high] = [lines[0], lines.at(-1)];
  return [...chart.querySelectorAll('.dot')].map(dot => ({
    drawn: low.value + (high.value - low.value) * (low.y - middle(dot.getBoundingClientRect()).y) / (low.y - high.y),
    told: parseFloat(dot.parentNode.querySelector('title').textContent.split(': ').at(-1).replaceAll(',', '')),
    range: high.value - low.value,
  }));
}

function describe(view, width) {
  const page = view.document;
  const texts = (parent, selector) => [...parent.querySelectorAll(selector)].map(node => node.textContent).join('|');
  const charts = [...page.querySelectorAll('.chart')];
  const first = charts[0];
  const dots = readDots(first);
  const isTrue = dot => Math.abs(dot.drawn - dot.told) < dot.range / 100;
  const red = colour => Number(colour.match(/\d+/)[0]);
  const body = view.getComputedStyle(page.body);
  return [
    `${width} scrolls sideways: ${page.documentElement.scrollWidth > width}`,
    `${width} labels fit: ${charts.every(labelsFit)}`,
    `${width} labels are legible: ${boxes(first, 'text[x]').every(box => box.height >= 10)}`,
    `${width} dots are where the labels say: ${charts.flatMap(readDots).every(isTrue)}`,
    `theme: ${red(body.backgroundColor) < red(body.color) ? 'dark' : 'light'}`,
    `captions: ${texts(page, 'figcaption')}`,
    `titles: ${texts(first, '.title')}`,
    `legend: ${texts(first.parentNode, '.legend li')}`,
    `dots: ${dots.length}, hollow: ${first.querySelectorAll('.hollow .dot').length}, ` +
      `intervals: ${first.querySelectorAll('.interval').length}, joins: ${first.querySelectorAll('.curve').length}`,
    `values: ${dots.map(dot => Math.round(dot.drawn)).join(' ')}`,
    `culprits: ${texts(page, '.culprits li')}`,
    `markup from names: ${page.querySelectorAll('b, script').length}`,
    `fetched: ${view.performance.getEntriesByType('resource').length}`,
  ];
}

window.addEventListener('load', () => {
  const seen = [...document.querySelectorAll('iframe')].flatMap(frame => describe(frame.contentWindow, frame.width));
  document.documentElement.textContent = `\n${seen.join('\n')}\n`;
});
