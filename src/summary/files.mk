libinternal_la_SOURCES += src/summary/caveats.c src/summary/channels.c src/summary/channels.h \
	src/summary/outline.c src/summary/outline.h src/summary/page_verdicts.c src/summary/page_verdicts.h \
	src/summary/schema.c src/summary/summary.c src/summary/summary.h src/summary/view.c src/summary/view.h \
	src/summary/view_breakdown.c src/summary/view_findings.c src/summary/view_html.c src/summary/view_journeys.c \
	src/summary/view_json.c src/summary/view_series.c src/summary/view_tables.c src/summary/view_text.c \
	src/summary/view_tree.c src/summary/view_units.c

# The library links no JSON parser.
JSON_READER = src/summary/json_pieces.c src/summary/read_json.c
simtrack_SOURCES += src/summary/json_pieces.h src/summary/read_json.h
if HAVE_JSON_GLIB
simtrack_SOURCES += $(JSON_READER)
endif

# The page's modules, each after those that it imports. They become one script, without `import` and `export`.
PAGE_MODULES = src/summary/page/data.js src/summary/page/format.js src/summary/page/settings.js \
	src/summary/page/elements.js src/summary/page/branches.js src/summary/page/filter.js src/summary/page/links.js \
	src/summary/page/plots.js src/summary/page/findings.js src/summary/page/breakdown.js \
	src/summary/page/journeys.js src/summary/page/histograms.js src/summary/page/series.js \
	src/summary/page/heat.js src/summary/page/placement.js src/summary/page/graph.js src/summary/page/tables.js \
	src/summary/page/topology.js src/summary/page/columns.js src/summary/page/tree.js src/summary/page/details.js \
	src/summary/page/main.js

# The HTML view's style and script, as lists of bytes for view_html.c.
SUMMARY_PAGE = src/summary/page_style.inc src/summary/page_script.inc
SUMMARY_EMBED = $(MKDIR_P) $(@D) && sed -e '/^import /d' -e 's/^export //' $^ >$@.txt && \
	od -An -v -tu1 $@.txt >$@.tmp && sed 's/[0-9][0-9]*/&,/g' $@.tmp >$@ && rm $@.txt $@.tmp
BUILT_SOURCES += $(SUMMARY_PAGE)
CLEANFILES += $(SUMMARY_PAGE)
EXTRA_DIST += src/summary/page/page.css $(PAGE_MODULES)

src/summary/view_html.lo: $(SUMMARY_PAGE)
src/summary/page_style.inc: src/summary/page/page.css
	$(AM_V_GEN)$(SUMMARY_EMBED)
src/summary/page_script.inc: $(PAGE_MODULES)
	$(AM_V_GEN)$(SUMMARY_EMBED)
