/* The words that the writer and the reader of simtrack's own text must agree on. */
#ifndef TEXT_FORMAT_H
#define TEXT_FORMAT_H

#define TEXT_FORMAT_VERSION 1
#define TEXT_MAX_PARTITIONS 4096
#define TEXT_DIRECTIVE "# simtrack "
#define TEXT_HEADER TEXT_DIRECTIVE "text "
#define TEXT_SAVED TEXT_DIRECTIVE "saved"
#define TEXT_CLOCK_END TEXT_DIRECTIVE "clock-end"

/* Each is in the order of its enum, or of the SIMTRACK_CAVEAT_ bits, and ends with NULL. */
extern const char *const text_caveat_names[], *const text_cut_steps[], *const text_cut_reasons[];
/* An enter, an exit, and then an end with each outcome. */
extern const char *const text_plan_verbs[];
/* Names that, unquoted before a '=', are part of the format and no argument. */
extern const char *const text_field_names[];

/* In the gwr logs that we write, an id modulo this says what it names. It is 0 for a node. */
#define TEXT_GWR_ID_KINDS 10

#endif
