#include "summary/page_verdicts.h"

#include "summary/channels.h"

struct journey_verdict {
    char *command;
    uint64_t marked_hop; /* an index, or NO_AMOUNT */
};

struct verdicts {
    double tick_seconds;
    bool is_recorded;
    GArray *findings, *channels;
    GArray *slowest, *stuck; /* of struct journey_verdict, one for each of the summary's */
};

#define KEY(key, type, row, member, inner) \
    { \
        key, type, 0, offsetof(struct row, member), inner \
    }
#define OBJECT(row) \
    static const struct schema row##_schema = {row##_fields, G_N_ELEMENTS(row##_fields), sizeof(struct row), \
                                               FORM_OBJECT}

static const struct field finding_fields[] = {
    KEY("topic", FIELD_TEXT, finding, topic, NULL),
    KEY("parts", FIELD_LIST, finding, parts, &text_schema),
};
OBJECT(finding);

static const struct field channel_fields[] = {
    KEY("path", FIELD_TEXT, channel, path, NULL),
    KEY("lane", FIELD_TEXT, channel, lane, NULL),
    KEY("moving", FIELD_REAL, channel, ticks[CHANNEL_MOVING], NULL),
    KEY("stalled", FIELD_REAL, channel, ticks[CHANNEL_STALLED], NULL),
    KEY("idle", FIELD_REAL, channel, ticks[CHANNEL_IDLE], NULL),
    KEY("unknown", FIELD_REAL, channel, ticks[CHANNEL_UNKNOWN], NULL),
    KEY("total", FIELD_REAL, channel, total, NULL),
    KEY("transfers", FIELD_REAL, channel, transfers, NULL),
};
OBJECT(channel);

static const struct field journey_verdict_fields[] = {
    KEY("command", FIELD_TEXT, journey_verdict, command, NULL),
    KEY("marked_hop", FIELD_AMOUNT, journey_verdict, marked_hop, NULL),
};
OBJECT(journey_verdict);

static const struct field verdicts_fields[] = {
    KEY("tick_seconds", FIELD_REAL, verdicts, tick_seconds, NULL),
    KEY("recorded", FIELD_FLAG, verdicts, is_recorded, NULL),
    KEY("findings", FIELD_LIST, verdicts, findings, &finding_schema),
    KEY("channels", FIELD_LIST, verdicts, channels, &channel_schema),
    KEY("slowest", FIELD_LIST, verdicts, slowest, &journey_verdict_schema),
    KEY("stuck", FIELD_LIST, verdicts, stuck, &journey_verdict_schema),
};
OBJECT(verdicts);

static void clear_journey_verdict(gpointer verdict)
{
    g_free(((struct journey_verdict *)verdict)->command);
}

static GArray *judge_journeys(const GArray *journeys, const char *recording)
{
    GArray *verdicts = g_array_new(false, false, sizeof(struct journey_verdict));
    g_array_set_clear_func(verdicts, clear_journey_verdict);
    FOR_EACH_ITEM (const struct journey_row, journey, journeys) {
        const struct hop_row *hop = journey_marked_hop(journey);
        struct journey_verdict verdict = {journey_open_command(journey, recording),
                                          hop ? (uint64_t)(hop - ITEM(journey->hops, struct hop_row, 0))
                                              : NO_AMOUNT};
        g_array_append_val(verdicts, verdict);
    }
    return verdicts;
}

void print_page_verdicts(struct printer *printer, const struct summary *summary, const char *recording)
{
    printer_use_unit(printer, summary->time_unit);
    g_autoptr(GArray) findings = list_findings(printer, summary);
    g_autoptr(GArray) channels = list_channels(summary, true);
    g_autoptr(GArray) slowest = judge_journeys(summary->slowest, recording);
    g_autoptr(GArray) stuck = judge_journeys(summary->stuck, recording);
    struct verdicts verdicts = {
        (double)printer->tick_seconds, recording != NULL, findings, channels, slowest, stuck};
    print_page_data(printer, &verdicts, &verdicts_schema);
}
