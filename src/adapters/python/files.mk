PYTHON_MODULE = src/adapters/python/simtrack/__init__.py src/adapters/python/simtrack/_errors.py \
	src/adapters/python/simtrack/_handles.py src/adapters/python/simtrack/_library.py \
	src/adapters/python/simtrack/_nodes.py src/adapters/python/simtrack/_opening.py \
	src/adapters/python/simtrack/_run.py src/adapters/python/simtrack/_time.py \
	src/adapters/python/simtrack/_tracker.py src/adapters/python/simtrack/_values.py \
	src/adapters/python/simtrack/py.typed
EXTRA_DIST += $(PYTHON_MODULE) ruff.toml tools/python-env tools/python-site.py

# The module loads the library through a link beside it. The link is relative, so that the prefix can move.
if BUILD_SHARED
pythonmoduledir = $(pythondir)/simtrack
pythonmodule_DATA = $(PYTHON_MODULE)
PYTHON_LINK = libsimtrack.so.0

install-data-hook:
	ln -sf "$$(realpath -m --relative-to='$(DESTDIR)$(pythonmoduledir)' '$(DESTDIR)$(libdir)')/$(PYTHON_LINK)" \
		'$(DESTDIR)$(pythonmoduledir)/$(PYTHON_LINK)'

# Python would import even an empty folder.
uninstall-hook:
	rm -rf '$(DESTDIR)$(pythonmoduledir)/__pycache__' '$(DESTDIR)$(pythonmoduledir)/$(PYTHON_LINK)'
	test ! -d '$(DESTDIR)$(pythonmoduledir)' || rmdir --ignore-fail-on-non-empty '$(DESTDIR)$(pythonmoduledir)'

# The same in the build folder, for PYTHONPATH=BUILD/python.
noinst_DATA += python/stamp
python/stamp: Makefile
	$(AM_V_GEN)rm -rf python && $(MKDIR_P) python/simtrack && \
		ln -s $(PYTHON_MODULE:%='$(abs_srcdir)/%') ../../.libs/$(PYTHON_LINK) python/simtrack && touch $@
endif

.PHONY: clean-python
clean-local: clean-python
clean-python:
	rm -rf python
