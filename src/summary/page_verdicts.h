/* What the terminal's view works out from a summary, as data for the page, so that both say the same. */
#ifndef SUMMARY_PAGE_VERDICTS_H
#define SUMMARY_PAGE_VERDICTS_H

#include "summary/view.h"

/* `recording` is as in a view. */
void print_page_verdicts(struct printer *printer, const struct summary *summary, const char *recording);

#endif
