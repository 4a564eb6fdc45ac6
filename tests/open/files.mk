TESTS += tests/open/command.sh
EXTRA_DIST += tests/open/command.sh tests/open/browser.js
