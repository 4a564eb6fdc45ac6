// Drives headless Chromium over its debugging pipe. Keys and clicks are the browser's own input events.
'use strict';

const childProcess = require('child_process');
const path = require('path');
const url = require('url');

const FLAGS = [
  '--headless', '--no-sandbox', '--disable-gpu', '--disable-dev-shm-usage', '--no-first-run', '--disable-background-networking',
  '--disable-component-update', '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND', '--disable-smooth-scrolling',
  '--remote-debugging-pipe',
];
const KEY_CODES = {
  Backspace: 8, Tab: 9, Enter: 13, Escape: 27, PageDown: 34, End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40,
};
const PATIENCE_MS = 60000;

// These two run in the page. `text` picks, among the matches, the first whose text is or else contains it.
function findInPage(selector, text) {
  const nodes = [...document.querySelectorAll(selector)];
  const node = nodes.find((other) => other.textContent === text) ?? nodes.find((other) => other.textContent.includes(text ?? ''));
  if (!node) throw new Error(`no ${selector} with "${text ?? ''}"`);
  return node;
}

const twoFrames = () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));

class Browser {
  #process = childProcess.spawn('chromium', [...FLAGS, `--user-data-dir=${path.resolve('profile')}`], {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
  #replies = new Map();
  #lastId = 0;
  #session;
  #target;
  errors = []; // that the page's script threw
  requests = [];

  constructor() {
    let unread = '';
    this.#process.stdio[4].setEncoding('utf8').on('data', (text) => {
      const messages = (unread + text).split('\0');
      unread = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
    this.#process.on('exit', () => this.#replies.forEach((reply) => reply({error: {message: 'Chromium has exited'}})));
  }

  #receive(message) {
    const {id, method, params} = message;
    this.#replies.get(id)?.(message);
    this.#replies.delete(id);
    if (method === 'Runtime.exceptionThrown') this.errors.push(params.exceptionDetails.exception?.description ?? params.exceptionDetails.text);
    if (method === 'Network.requestWillBeSent' && !params.request.url.startsWith('data:')) this.requests.push(params.request.url);
  }

  send(method, params = {}, sessionId = this.#session) {
    return new Promise((resolve, reject) => {
      this.#replies.set(++this.#lastId, ({error, result}) => error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result));
      this.#process.stdio[3].write(`${JSON.stringify({id: this.#lastId, method, params, sessionId: sessionId || undefined})}\0`);
    });
  }

  // Calls a function in the page, where `find(selector, text)` is at hand.
  async run(action, ...values) {
    const expression = `(() => { const find = ${findInPage}; return (${action})(...${JSON.stringify(values)}); })()`;
    const {result, exceptionDetails} = await this.send('Runtime.evaluate', {expression, awaitPromise: true, returnByValue: true});
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  // A page that is being replaced cannot answer, so an error counts as "not yet".
  async until(condition, ...values) {
    for (const deadline = Date.now() + PATIENCE_MS; !await this.run(condition, ...values).catch(() => false);) {
      if (Date.now() > deadline) throw new Error(`never true: ${condition}`);
      await new Promise((resolve) => setTimeout(resolve, 20));
    }
    await this.run(twoFrames);
  }

  // In a new tab. `file` may end in a fragment.
  async open(file, {width = 1024, height = 768, theme = 'light'} = {}) {
    const previous = this.#target;
    this.#target = (await this.send('Target.createTarget', {url: 'about:blank'}, '')).targetId;
    if (previous) await this.send('Target.closeTarget', {targetId: previous}, '');
    this.#session = (await this.send('Target.attachToTarget', {targetId: this.#target, flatten: true}, '')).sessionId;
    this.requests = [];
    await this.send('Runtime.enable');
    await this.send('Network.enable');
    await this.send('Emulation.setFocusEmulationEnabled', {enabled: true});
    await this.send('Emulation.setDeviceMetricsOverride', {width, height, deviceScaleFactor: 1, mobile: false});
    await this.send('Emulation.setEmulatedMedia', {features: [{name: 'prefers-color-scheme', value: theme}]});
    await this.send('Page.navigate', {url: new URL(file, url.pathToFileURL('./')).href});
    await this.until(() => location.protocol === 'file:' && document.readyState === 'complete');
  }

  async reload() {
    await this.run(() => { window.isStale = true; });
    await this.send('Page.reload');
    await this.until(() => !window.isStale && document.readyState === 'complete');
  }

  async back() {
    await this.run(() => new Promise((resolve) => {
      addEventListener('popstate', () => resolve(), {once: true});
      history.back();
    }));
    await this.run(twoFrames);
  }

  // Moves the pointer to a share of an element's width. It scrolls only if the element cannot be hit where it is.
  async point(selector, text, across = 0.5) {
    const spot = await this.run((wanted, words, share) => {
      const node = find(wanted, words);
      for (const inline of [undefined, 'nearest', 'center']) {
        if (inline) node.scrollIntoView({block: 'center', inline});
        const {left, top, width, height} = node.getClientRects()[0];
        const [x, y] = [left + share * width, top + height / 2];
        if (node.contains(document.elementFromPoint(x, y))) return {x, y};
      }
      throw new Error(`${wanted} is covered`);
    }, selector, text, across);
    await this.run(twoFrames);
    await this.send('Input.dispatchMouseEvent', {type: 'mouseMoved', ...spot});
    await this.run(twoFrames);
    return spot;
  }

  async click(selector, text) {
    const spot = await this.point(selector, text);
    for (const type of ['mousePressed', 'mouseReleased']) await this.send('Input.dispatchMouseEvent', {type, ...spot, button: 'left', clickCount: 1});
    await this.run(twoFrames);
  }

  async wheel(selector, deltaX, deltaY) {
    await this.send('Input.dispatchMouseEvent', {type: 'mouseWheel', ...await this.point(selector), deltaX, deltaY});
  }

  // Each is a character, or the name of a key.
  async press(...keys) {
    for (const key of keys) {
      const text = key === 'Enter' ? '\r' : key.length === 1 ? key : undefined;
      await this.send('Input.dispatchKeyEvent', {type: 'keyDown', key, text, windowsVirtualKeyCode: KEY_CODES[key]});
      await this.send('Input.dispatchKeyEvent', {type: 'keyUp', key, windowsVirtualKeyCode: KEY_CODES[key]});
    }
    await this.run(twoFrames);
  }

  texts(selector) {
    return this.run((wanted) => [...document.querySelectorAll(wanted)].map((node) => node.textContent), selector);
  }

  async text(selector, words) {
    return this.run((...wanted) => find(...wanted).textContent, selector, words);
  }

  // The table rows in an element, each as its cells joined by |.
  rows(selector, words) {
    return this.run((...wanted) => [...find(...wanted).querySelectorAll('tbody tr')].map((row) =>
      [...row.cells].map((cell) => cell.textContent).join('|')), selector, words);
  }

  box(selector, words) {
    return this.run((...wanted) => find(...wanted).getBoundingClientRect().toJSON(), selector, words);
  }

  // It has ended when this returns, so that its profile can be removed.
  async close() {
    if (this.#process.exitCode !== null) return;
    const closed = new Promise((resolve) => this.#process.on('close', resolve));
    this.send('Browser.close', {}, '').catch(() => {});
    await closed;
  }
}

// Runs an object's functions in turn, each with the browser. A failure, or an error in the page, fails the process.
async function runCases(cases) {
  const browser = new Browser();
  for (const [name, check] of Object.entries(cases)) {
    await check(browser).catch((error) => browser.errors.push(error.stack));
    console.log(`${browser.errors.length ? 'not ok' : 'ok'}: ${name}`);
    if (browser.errors.length) process.exitCode = 1;
    for (const error of browser.errors.splice(0)) console.log(error);
  }
  await browser.close();
}

module.exports = {runCases};
