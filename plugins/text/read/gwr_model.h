/* Turns gwr's records into events. */
#ifndef TEXT_GWR_MODEL_H
#define TEXT_GWR_MODEL_H

#include "text/read/gwr_survey.h"

struct gwr_model;

/* The survey is of the records that will be read, and must outlive the model. */
struct gwr_model *gwr_model_new(struct text_input *input, const struct gwr_survey *survey);
void gwr_model_free(struct gwr_model *model);
/* Call it once the events of the record before are all taken. It may fail the input. */
void gwr_model_read(struct gwr_model *model, struct gwr_record record);
/* False if the last record has no more. */
bool gwr_model_take(struct gwr_model *model, struct event *event);

#endif
