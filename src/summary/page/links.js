// Paths as links to an entity's details.
import {branchByPath, ownerOf} from './branches.js';
import {breakable, element, having} from './elements.js';
import {setting, visit} from './settings.js';

let opener;

// It has a real address, so that it can be copied or opened in another tab.
export const link = (content, settings, action) => having(element('a', content), {
  href: `#${new URLSearchParams(settings)}`,
  onclick: (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    action(event.currentTarget);
  },
});

export const chosenEntity = () => branchByPath.get(setting('entity'));

// `from` is the control that asks, which gets the focus back at the end.
export function openDetails(branch, from) {
  const panel = document.getElementById('details');
  if (!panel.contains(from)) opener = from;
  visit({entity: branch.path});
  panel.focus();
  opener?.scrollIntoView({block: 'nearest'});
}

export function closeDetails() {
  visit({entity: undefined});
  opener?.focus({preventScroll: true});
  opener = undefined;
}

export const branchLink = (branch, text = branch.path || branch.name) =>
  link(breakable(text), {entity: branch.path}, (from) => openDetails(branch, from));

export const pathLink = (path) => branchByPath.has(path) ? branchLink(branchByPath.get(path)) : breakable(path);
// For a lane or a monitor, which is in its entity's details.
export const ownerLink = (path) => branchLink(ownerOf(path), path);
export const eitherOf = (paths = []) => paths.map((path, place) => [place > 0 && ' or ', pathLink(path)]);
