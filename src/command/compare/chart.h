/* Draws curves with their intervals, as SVG for page.css. */
#ifndef COMMAND_COMPARE_CHART_H
#define COMMAND_COMPARE_CHART_H

#include "command/compare/scale.h"
#include "summary/view.h"

struct look {
    guint number;   /* chooses a colour and a shape */
    bool is_hollow; /* and dashed */
};

struct point {
    double x, y;
    double margin; /* of y; or NaN */
    char *tip;
    struct look look;
    bool is_joined; /* to the point before it */
};

struct chart {
    const char *x_title, *y_title;
    const struct scale *x;
    const GArray *points; /* of struct point */
    guint spread;         /* how many looks stand side by side at one x; 0 to leave them in place */
};

void print_chart(struct printer *printer, const struct chart *chart);
/* A small picture of the look, for a legend. */
void print_swatch(struct printer *printer, struct look look);
/* As text, in an element or in an attribute. */
void print_markup(struct printer *printer, const char *text);

#endif
