// Appended to a report by page.sh. It uses the page as a reader would, then replaces it with what it saw.
'use strict';

window.addEventListener('load', () => {
  const seen = [];
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.textContent.replace(/[▾▸]/, '')).join('|');
  const tree = () => texts('#tree .row:not(.head) .name');
  const click = (selector, text) => all(selector).find((node) => node.textContent.endsWith(text)).click();
  const filter = (text) => {
    const input = document.getElementById('filter');
    input.value = text;
    input.dispatchEvent(new Event('input'));
  };

  seen.push(`notes: ${texts('.note')}`, `findings: ${texts('#findings h3, #findings .lead')}`);
  seen.push(`hops: ${texts('.hops td:first-child')}`, `histograms: ${texts('#latency h3')}`);
  seen.push(`heat: ${texts('.heat .name')}`, `tree: ${tree()}`);
  const strip = document.querySelector('.heat canvas');
  const pixels = new Uint32Array(strip.getContext('2d').getImageData(0, 0, strip.width, 1).data.buffer);
  seen.push(`heat varies: ${new Set(pixels).size > 1}`);
  all('.choices button')[1].click();
  seen.push(`second journey: ${texts('#journeys h3')}`);
  click('.head button', 'Residence max');
  filter('.');
  seen.push(`by residence: ${tree()}`);
  click('.head button', 'Time blocked');
  seen.push(`by blocked: ${tree()}`);
  click('.head button', 'Time blocked');
  seen.push(`reversed: ${tree()}`);
  const box = document.getElementById('tree');
  click('.head button', 'Entity');
  box.scrollTop = box.scrollHeight / 2;
  box.dispatchEvent(new Event('scroll'));
  seen.push(`halfway: ${tree()}`, `few elements: ${all('*').length < 3000}`);
  filter('bank$');
  seen.push(`filtered: ${tree()}`);
  click('#tree .name', 'bank');
  seen.push(`detail: ${texts('#detail td:nth-child(2)')}`);
  document.querySelector('#tree .name button').click();
  seen.push(`collapsed: ${tree()}`);
  seen.push(`markup from names: ${all('#bold').length}`, `fetched: ${performance.getEntriesByType('resource').length}`);
  document.documentElement.textContent = `\n${seen.join('\n')}\n`;
});
