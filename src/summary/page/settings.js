// What the reader has chosen. It lives in the address, so that it survives a reload and follows Back.

let choices = new URLSearchParams(location.hash.slice(1));
const followers = new Set(); // an outer one comes before those that it made
let runningFollower;

// The value, or undefined. A follower that asks runs again when it changes.
export function setting(key) {
  runningFollower?.keys.add(key);
  return choices.get(key) ?? undefined;
}

function runFollower(follower) {
  const outer = runningFollower;
  runningFollower = follower;
  follower.keys = new Set();
  follower.update();
  runningFollower = outer;
}

// Calls `update` now, and again when a setting that it read changes, for as long as `node` is in the page.
export function follow(node, update) {
  const follower = {node, update};
  followers.add(follower);
  runFollower(follower);
  return node;
}

// A control that is drawn anew keeps the focus, by its `data-key`.
function adopt(next) {
  const before = choices;
  const focused = document.activeElement;
  choices = next;
  for (const follower of [...followers]) {
    if (!follower.node.isConnected) followers.delete(follower);
    else if ([...follower.keys].some((key) => before.get(key) !== next.get(key))) runFollower(follower);
  }
  if (focused?.dataset.key && !focused.isConnected) {
    document.querySelector(`[data-key="${CSS.escape(focused.dataset.key)}"]`)?.focus({preventScroll: true});
  }
}

function withChanges(changes, remember) {
  const next = new URLSearchParams(choices);
  for (const [key, value] of Object.entries(changes)) {
    if (value === undefined) next.delete(key);
    else next.set(key, value);
  }
  try {
    history[remember](null, '', `#${next}`);
  } catch {
    // A sandboxed frame may have no history, and the page works without one.
  }
  return next;
}

// An undefined value returns to the default. Back undoes a visit, but not a change.
export const change = (changes) => adopt(withChanges(changes, 'replaceState'));
export const visit = (changes) => adopt(withChanges(changes, 'pushState'));

export function showSection(id, changes = {}) {
  visit({...changes, section: id});
  document.getElementById(id).scrollIntoView();
}

addEventListener('popstate', () => adopt(new URLSearchParams(location.hash.slice(1))));
