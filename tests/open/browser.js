// usage: node browser.js URL SQL [SCREENSHOT.png]
// Opens a local Perfetto UI in headless Chromium and, once it shows the trace, prints the query's column `answer`.
'use strict';

const childProcess = require('child_process');
const fs = require('fs');
const {setTimeout: sleep} = require('timers/promises');

const [url, sql, screenshot] = process.argv.slice(2);
const TIMEOUT_MS = 240000;
const CHROMIUM_FLAGS = [
  '--headless', '--no-sandbox', '--disable-gpu', '--disable-dev-shm-usage', '--remote-debugging-pipe',
  '--user-data-dir=profile', '--window-size=1400,800', '--no-proxy-server', '--disable-background-networking',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

// The DevTools protocol: JSON messages that end in NUL, on descriptors 3 and 4.
function connect(browser, onEvent) {
  const waiting = new Map();
  let received = '';
  browser.stdio[4].setEncoding('utf8').on('data', (text) => {
    const messages = (received + text).split('\0');
    received = messages.pop();
    for (const message of messages.map((json) => JSON.parse(json))) (waiting.get(message.id) ?? onEvent)(message);
  });
  return (method, params, sessionId) => new Promise((resolve) => {
    const id = waiting.size + 1;
    waiting.set(id, (message) => resolve(message.result));
    browser.stdio[3].write(`${JSON.stringify({id, method, params, sessionId})}\0`);
  });
}

// Runs in the page. `globals` is a debugging hook of the v47 UI.
async function inspect(query) {
  const dialog = document.querySelector('.modal-dialog');
  if (dialog) return {problem: dialog.innerText};
  const state = window.globals?.getCurrentEngine();
  if (!state?.ready || !document.querySelector('.pan-and-zoom-content')) return {};
  if (window.globals.traceErrors) return {problem: 'import errors'};
  const result = await window.globals.engines.get(state.id).query(query);
  return {answer: String(result.iter({}).get('answer'))};
}

async function visit(browser) {
  const origin = new URL(url).origin;
  let problem;
  const send = connect(browser, ({method, params, sessionId}) => {
    if (method === 'Page.javascriptDialogOpening') problem = params.message;
    if (method !== 'Fetch.requestPaused') return;
    // The page reaches the server under test and nothing else.
    const {requestId, request} = params;
    if (new URL(request.url).origin === origin) send('Fetch.continueRequest', {requestId}, sessionId);
    else send('Fetch.failRequest', {requestId, errorReason: 'BlockedByClient'}, sessionId);
  });
  const {targetId} = await send('Target.createTarget', {url: 'about:blank'});
  const {sessionId} = await send('Target.attachToTarget', {targetId, flatten: true});
  await send('Fetch.enable', {}, sessionId);
  await send('Page.enable', {}, sessionId);
  await send('Page.navigate', {url}, sessionId);
  const question = {expression: `(${inspect})(${JSON.stringify(sql)})`, awaitPromise: true, returnByValue: true};
  let found = {};
  while (found.answer === undefined) {
    await sleep(200);
    const reply = problem ? undefined : await send('Runtime.evaluate', question, sessionId);
    found = reply?.result.value ?? {};
    problem ??= found.problem ?? reply?.exceptionDetails?.exception.description;
    if (problem) throw new Error(`the UI says: ${problem}`);
  }
  if (screenshot) fs.writeFileSync(screenshot, (await send('Page.captureScreenshot', {}, sessionId)).data, 'base64');
  console.log(found.answer);
}

async function main() {
  if (new URL(url).hostname !== '127.0.0.1') throw new Error(`${url} is not a local UI`);
  const browser = childProcess.spawn(process.env.CHROMIUM || 'chromium', CHROMIUM_FLAGS,
    {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
  const ended = new Promise((resolve) => browser.on('close', resolve));
  const failAfter = (promise, message) => promise.then(() => Promise.reject(new Error(message)));
  try {
    await Promise.race([
      visit(browser), failAfter(ended, 'Chromium ended'), failAfter(sleep(TIMEOUT_MS), 'timed out'),
    ]);
  } finally {
    browser.kill();
    await ended;
  }
}

main().then(() => process.exit(0), (error) => {
  console.error(`browser.js: ${error.message}`);
  process.exit(1);
});
