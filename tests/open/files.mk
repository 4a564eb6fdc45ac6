TESTS += tests/open/command.sh tests/open/views.sh
EXTRA_DIST += tests/open/command.sh tests/open/browser.js tests/open/views.sh
