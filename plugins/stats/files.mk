simtrackinclude_HEADERS += src/include/simtrack/stats.h
libinternal_la_SOURCES += plugins/stats/answers.c plugins/stats/backend.c plugins/stats/caveats.c \
	plugins/stats/collect.h plugins/stats/entities.c plugins/stats/hand_over.h plugins/stats/histogram.c \
	plugins/stats/histogram.h plugins/stats/journeys.c plugins/stats/lanes.c plugins/stats/monitors.c \
	plugins/stats/query.c plugins/stats/schema.c plugins/stats/streams.c plugins/stats/summarize.c \
	plugins/stats/summary.c plugins/stats/summary.h plugins/stats/tally.c plugins/stats/tally.h \
	plugins/stats/view.c plugins/stats/view.h plugins/stats/view_html.c plugins/stats/view_json.c \
	plugins/stats/view_tables.c plugins/stats/view_text.c plugins/stats/view_tree.c plugins/stats/waits.c

# The HTML view's style and script, as lists of bytes for view_html.c.
STATS_PAGE = plugins/stats/page_style.inc plugins/stats/page_script.inc
STATS_EMBED = $(MKDIR_P) $(@D) && od -An -v -tu1 $< >$@.tmp && sed 's/[0-9][0-9]*/&,/g' $@.tmp >$@ && rm $@.tmp
BUILT_SOURCES += $(STATS_PAGE)
CLEANFILES += $(STATS_PAGE)
EXTRA_DIST += plugins/stats/page.css plugins/stats/page.js

plugins/stats/view_html.lo: $(STATS_PAGE)
plugins/stats/page_style.inc: plugins/stats/page.css
	$(AM_V_GEN)$(STATS_EMBED)
plugins/stats/page_script.inc: plugins/stats/page.js
	$(AM_V_GEN)$(STATS_EMBED)
