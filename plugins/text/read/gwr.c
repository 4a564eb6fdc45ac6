/* Reads a file of gwr-track's twice, in either form: once for a survey, and then for its events. */
#include "text/read/dialect.h"
#include "text/read/gwr_binary.h"
#include "text/read/gwr_lines.h"
#include "text/read/gwr_model.h"

struct gwr_reader {
    struct text_input *input;
    const struct gwr_form *form;
    const char *first_line;
    /* These are NULL until an event is asked for, so that a bad option fails before a long wait. */
    struct gwr_survey *survey;
    struct gwr_model *model;
    void *records;
    uint64_t record_count, surveyed_count;
};

static bool next_record(struct gwr_reader *self, struct gwr_record *record)
{
    *record = (struct gwr_record){.number = ++self->record_count};
    return !self->input->has_failed && self->form->next(self->records, record);
}

static void note_gaps(struct recording *recording, struct gwr_findings findings)
{
    if (findings.is_filtered)
        recording->caveats |= SIMTRACK_CAVEAT_FILTERED;
    if (!findings.lacks_clock)
        return;
    recording->caveats |= SIMTRACK_CAVEAT_NO_CLOCK;
    recording_warn(
        recording,
        "%s has no clock, so every event is at tick 0. gwr logs the time only at level trace, and a "
        "filter drops it: add '|::time$' to the model's --stdout-filter-regex, or record with --binary",
        recording->name);
}

static void start(struct gwr_reader *self)
{
    self->survey = gwr_survey_new();
    text_input_rehearse(self->input);
    self->records = self->form->open(self->input, self->first_line, false);
    for (struct gwr_record record; next_record(self, &record);)
        gwr_survey_note(self->survey, &record);
    self->form->free(self->records);
    text_input_rewind(self->input);

    struct gwr_findings findings = gwr_survey_findings(self->survey);
    note_gaps(self->input->recording, findings);
    self->records = self->form->open(self->input, self->first_line, !findings.is_ours);
    self->model = gwr_model_new(self->input, self->survey);
    self->record_count = 0;
    self->surveyed_count = findings.record_count;
}

static bool next_event(void *state, struct event *event)
{
    struct gwr_reader *self = state;
    if (!self->model)
        start(self);
    while (!gwr_model_take(self->model, event)) {
        struct gwr_record record;
        if (!next_record(self, &record))
            return false;
        if (record.number > self->surveyed_count)
            return text_input_end_early(self->input, "it was still being written");
        gwr_model_read(self->model, record);
    }
    return !self->input->has_failed;
}

static void *open_gwr(struct text_input *input, struct source *source, char *first_line)
{
    (void)source;
    struct gwr_reader *self = g_new(struct gwr_reader, 1);
    *self = (struct gwr_reader){input, input->is_binary ? &gwr_binary_form : &gwr_lines_form,
                                .first_line = first_line};
    input->recording->format = self->form->name;
    input->recording->time_unit = g_strdup("1ps");
    input->recording->time_is_decimal = true;
    return self;
}

static void free_gwr(void *state)
{
    struct gwr_reader *self = state;
    if (self->model) {
        self->form->free(self->records);
        gwr_model_free(self->model);
        gwr_survey_free(self->survey);
    }
    g_free(self);
}

const struct text_dialect text_gwr_dialect = {
    .claims = gwr_claims_line,
    .open = open_gwr,
    .next = next_event,
    .free = free_gwr,
};
