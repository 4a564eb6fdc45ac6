/* What a first reading of a gwr file finds out. A record often means one thing or another by what follows it:
 * nothing marks an object's last move, for one. */
#ifndef TEXT_GWR_SURVEY_H
#define TEXT_GWR_SURVEY_H

#include "text/read/gwr_record.h"

struct gwr_survey;

/* Of the whole file. */
struct gwr_findings {
    uint64_t record_count;
    bool is_ours; /* --text-format gwr wrote it, so it has none of the habits of gwr's models */
    bool is_filtered, lacks_clock, has_journeys;
};

struct gwr_survey *gwr_survey_new(void);
void gwr_survey_free(struct gwr_survey *survey);
void gwr_survey_note(struct gwr_survey *survey, const struct gwr_record *record);

/* ---- Once every record is noted */

struct gwr_findings gwr_survey_findings(const struct gwr_survey *survey);
/* Whether a GWR_DESTROY is of a node or a group. If not, it is of an object. */
bool gwr_is_teardown(const struct gwr_survey *survey, const struct gwr_record *record);
/* Whether an enter or an exit is the last that is heard of its object. */
bool gwr_is_last_move(const struct gwr_survey *survey, const struct gwr_record *record);
/* Whether a GWR_VALUE is the last with its id. */
bool gwr_is_last_value(const struct gwr_survey *survey, const struct gwr_record *record);
/* Whether an object is created, but never enters anything and is never destroyed. */
bool gwr_is_never_used(const struct gwr_survey *survey, uint64_t object);
/* Whether nothing is ever seen to leave the entity, nor has a way to. */
bool gwr_is_sink(const struct gwr_survey *survey, uint64_t entity);
/* Whether every object that enters it has a size in bytes. */
bool gwr_holds_bytes(const struct gwr_survey *survey, uint64_t entity);
/* The size in `units` that every object which enters it has, or 0. */
uint64_t gwr_common_size(const struct gwr_survey *survey, uint64_t entity, const char *units);

#endif
