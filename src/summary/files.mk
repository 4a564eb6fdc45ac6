libinternal_la_SOURCES += src/summary/caveats.c src/summary/outline.c src/summary/outline.h \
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

# The HTML view's style and script, as lists of bytes for view_html.c.
SUMMARY_PAGE = src/summary/page_style.inc src/summary/page_script.inc
SUMMARY_EMBED = $(MKDIR_P) $(@D) && od -An -v -tu1 $< >$@.tmp && sed 's/[0-9][0-9]*/&,/g' $@.tmp >$@ && rm $@.tmp
BUILT_SOURCES += $(SUMMARY_PAGE)
CLEANFILES += $(SUMMARY_PAGE)
EXTRA_DIST += src/summary/page.css src/summary/page.js

src/summary/view_html.lo: $(SUMMARY_PAGE)
src/summary/page_style.inc: src/summary/page.css
	$(AM_V_GEN)$(SUMMARY_EMBED)
src/summary/page_script.inc: src/summary/page.js
	$(AM_V_GEN)$(SUMMARY_EMBED)
