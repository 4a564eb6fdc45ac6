#include "base/format_names.h"

#include <glib.h>
#include <string.h>

const char *format_suggested_by(const char *path)
{
    static const struct {
        const char *ending, *name;
    } formats[] = {
        {".json", "JSON"},
        {".html", "HTML"},
        {".htm", "HTML"},
        {".csv", CSV_FORMAT_NAME},
        {".tsv", "TSV"},
        {".sqlite", SQLITE_FORMAT_NAME},
        {".sqlite3", SQLITE_FORMAT_NAME},
        {".db", SQLITE_FORMAT_NAME},
        {".xlsx", "a spreadsheet"},
        {".xls", "a spreadsheet"},
        {".ods", "a spreadsheet"},
        {".parquet", "Parquet"},
        {".jsonl", "JSON Lines"},
        {".xml", "XML"},
        {".yaml", "YAML"},
        {".yml", "YAML"},
        {".md", "Markdown"},
        {".pdf", "PDF"},
        {".png", "a picture"},
        {".svg", "a picture"},
        {".gz", "compression"},
        {".zip", "compression"},
        {".pftrace", "a trace"},
    };
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(formats); i++)
        if (!g_ascii_strcasecmp(dot, formats[i].ending))
            return formats[i].name;
    return NULL;
}
