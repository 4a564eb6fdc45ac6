/* One page that holds its style, its script and the summary, and may fetch nothing. */
#include "summary/page_verdicts.h"
#include "summary/view.h"

static const unsigned char style[] = {
#include "summary/page_style.inc"
    0};

static const unsigned char script[] = {
#include "summary/page_script.inc"
    0};

void print_html(struct printer *printer, const struct view *view, const struct summary *summary)
{
    /* A model's command line or input file would give away a local path. */
    struct summary shareable = *summary;
    g_autoptr(GArray) metadata = NULL;
    FOR_EACH_ITEM (const struct named_text, entry, summary->metadata)
        if (!strchr(entry->name, '/') && !strchr(entry->text, '/'))
            APPEND(metadata, *entry);
    shareable.metadata = metadata;
    bool names_recording =
        view->recording && !strchr(view->recording, '/') && g_utf8_validate(view->recording, -1, NULL);
    const char *recording = names_recording || !view->recording ? view->recording : "FILE";

    print_to(printer,
             "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
             "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<link rel=\"icon\" href=\"data:,\">\n<title>Simulation "
             "report</title>\n<style>\n%s</style>\n</head>\n"
             "<body>\n<noscript>This report needs JavaScript. It fetches nothing.</noscript>\n"
             "<script id=\"summary\" type=\"application/json\">\n",
             (const char *)style);
    print_json(printer, &shareable, true);
    print_to(printer, "</script>\n<script id=\"verdicts\" type=\"application/json\">\n");
    print_page_verdicts(printer, &shareable, recording);
    print_to(printer, "</script>\n<script type=\"module\">\n%s</script>\n</body>\n</html>\n",
             (const char *)script);
}
