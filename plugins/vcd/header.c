#include "vcd/header.h"

#include <string.h>

#include "base/paths.h"
#include "base/units.h"

struct reading {
    struct vcd_header *header;
    struct vcd_words *words;
    struct vcd_scope *scope;
    GPtrArray *fields;               /* of the present declaration */
    struct vcd_variable *last_split; /* a vector that is being declared bit by bit */
};

bool vcd_scope_holds(const struct vcd_scope *outer, const struct vcd_scope *inner)
{
    while (inner->depth > outer->depth)
        inner = inner->parent;
    return inner == outer;
}

static void append_scope(GString *path, const struct vcd_scope *scope)
{
    if (!scope->parent)
        return;
    append_scope(path, scope->parent);
    path_append(path, scope->name);
}

char *vcd_path(const struct vcd_scope *scope, const char *name)
{
    GString *path = g_string_new(NULL);
    append_scope(path, scope);
    if (name)
        path_append(path, name);
    return g_string_free(path, false);
}

char *vcd_dotted(const struct vcd_scope *scope, const char *name)
{
    return g_strconcat(scope->dotted, name && scope->parent ? "." : "", name, NULL);
}

static void free_scope(gpointer scope)
{
    g_ptr_array_unref(((struct vcd_scope *)scope)->variables);
    g_free(scope);
}

static void free_net(gpointer net)
{
    g_clear_pointer(&((struct vcd_net *)net)->bits, g_ptr_array_unref);
    g_free(net);
}

/* A scope may be opened more than once. */
static struct vcd_scope *find_scope(struct vcd_header *header, struct vcd_scope *parent, const char *name)
{
    g_autofree char *dotted = parent ? vcd_dotted(parent, name) : g_strdup("");
    struct vcd_scope *scope = g_hash_table_lookup(header->scopes_by_name, dotted);
    if (scope && scope->parent == parent)
        return scope;
    scope = g_new(struct vcd_scope, 1);
    *scope = (struct vcd_scope){.dotted = g_string_chunk_insert(header->strings, dotted),
                                .parent = parent,
                                .depth = parent ? parent->depth + 1 : 0,
                                .variables = g_ptr_array_new_with_free_func(g_free)};
    scope->name = scope->dotted + strlen(dotted) - strlen(name);
    g_ptr_array_add(header->scopes, scope);
    g_hash_table_insert(header->scopes_by_name, (char *)scope->dotted, scope);
    if (parent)
        parent->has_children = true;
    return scope;
}

static const char *unescaped(const char *name)
{
    return name + (*name == '\\' && name[1]);
}

static bool open_scope(struct reading *reading)
{
    const GPtrArray *fields = reading->fields;
    struct vcd_scope *parent = reading->scope;
    const char *name = fields->len > 1 ? unescaped(fields->pdata[1]) : "";
    /* Verilator wraps the design in a scope that %m leaves out. */
    if (!parent->parent && (!*name || !strcmp(name, "TOP") || !strcmp(name, "$rootio")))
        return true;
    if (!*name)
        return vcd_refuse(reading->words, "a $scope has a kind and a name");
    if (parent->depth == VCD_MAX_DEPTH || strlen(parent->dotted) + strlen(name) >= SIMTRACK_MAX_PATH)
        return vcd_refuse(reading->words,
                          "the scope is past the limit of %d levels, or of %d bytes in a path", VCD_MAX_DEPTH,
                          SIMTRACK_MAX_PATH);
    reading->scope = find_scope(reading->header, parent, name);
    return true;
}

static struct vcd_net *add_net(struct vcd_header *header, struct vcd_net net)
{
    struct vcd_net *own = g_new(struct vcd_net, 1);
    *own = net;
    g_ptr_array_add(header->nets, own);
    return own;
}

static struct vcd_net *find_net(struct vcd_header *header, const char *code, const char *type, uint32_t width)
{
    struct vcd_net *net = vcd_net_of(header, code, strlen(code));
    if (net)
        return net;
    bool is_real = strstr(type, "real");
    net = add_net(header, (struct vcd_net){.width = is_real ? 64 : width,
                                           .is_real = is_real,
                                           .is_text = !strcmp(type, "string") || !width,
                                           .code = g_string_chunk_insert(header->strings, code)});
    size_t index = vcd_code_index(code, strlen(code));
    if (index)
        header->by_short_code[index] = net;
    else
        g_hash_table_insert(header->by_long_code, (char *)net->code, net);
    return net;
}

int vcd_parse_range(const char *text, int32_t ends[2])
{
    for (int count = 0; count < 2 && *text == "[:"[count];) {
        char *end;
        int64_t index = g_ascii_strtoll(text + 1, &end, 10);
        if (end == text + 1 || index < -INT32_MAX || index > INT32_MAX)
            break;
        ends[1] = ends[count++] = (int32_t)index;
        if (!strcmp(end, "]"))
            return count;
        text = end;
    }
    return 0;
}

/* Some simulators declare a vector bit by bit, from the highest. */
static bool extend_split(struct reading *reading, const char *name, int32_t index, struct vcd_net *bit)
{
    struct vcd_variable *vector = reading->last_split;
    if (!vector || vector->scope != reading->scope || vector->lowest_index != index + INT64_C(1) ||
        strcmp(vector->name, name))
        return false;
    if (!vector->net->bits) {
        struct vcd_net *highest = vector->net;
        vector->net = add_net(reading->header, (struct vcd_net){.bits = g_ptr_array_new()});
        g_ptr_array_add(vector->net->bits, highest);
    }
    g_ptr_array_add(vector->net->bits, bit);
    vector->net->width = vector->net->bits->len;
    vector->lowest_index = index;
    return true;
}

static bool declare_variable(struct reading *reading)
{
    struct vcd_header *header = reading->header;
    char **fields = (char **)reading->fields->pdata;
    guint count = reading->fields->len;
    uint64_t width;
    if (count < 4 || !parse_count(fields[1], &width, NULL) || width > INT32_MAX)
        return vcd_refuse(reading->words, "a $var has a type, a width, a code and a name");
    if (++header->variable_count > VCD_MAX_VARIABLES)
        return vcd_refuse(reading->words, "it has more than the limit of %u variables", VCD_MAX_VARIABLES);
    struct vcd_net *net = find_net(header, fields[2], fields[0], (uint32_t)width);
    char *name = (char *)unescaped(fields[3]), *joined_range = count == 4 ? strrchr(name + 1, '[') : NULL;
    int32_t ends[2] = {0};
    int end_count = count > 4 ? vcd_parse_range(fields[4], ends) : 0;
    if (joined_range && vcd_parse_range(joined_range, ends) == 2)
        *joined_range = '\0';
    else if (joined_range)
        ends[0] = ends[1] = 0;
    bool is_bit = end_count == 1 && net->width == 1;
    if (is_bit && extend_split(reading, name, ends[0], net))
        return true;
    struct vcd_variable *variable = g_new(struct vcd_variable, 1);
    *variable = (struct vcd_variable){.name = g_string_chunk_insert(header->strings, name),
                                      .scope = reading->scope,
                                      .net = net,
                                      .lowest_index = ends[1],
                                      .is_ascending = ends[0] < ends[1],
                                      .is_register = !strcmp(fields[0], "reg")};
    g_ptr_array_add(reading->scope->variables, variable);
    reading->last_split = is_bit ? variable : NULL;
    return true;
}

static bool set_time_unit(struct reading *reading)
{
    g_ptr_array_add(reading->fields, NULL);
    g_autofree char *text = g_strjoinv("", (char **)reading->fields->pdata);
    simtrack_time_unit unit;
    if (!parse_time_unit(text, &unit, NULL))
        return vcd_refuse(reading->words, "a $timescale is like 1 ns, and not '%.40s'", text);
    g_free(reading->words->recording->time_unit);
    reading->words->recording->time_unit = g_strdup(unit.text);
    return true;
}

static bool declare(struct reading *reading, const char *keyword)
{
    if (!strcmp(keyword, "$var"))
        return declare_variable(reading);
    if (!strcmp(keyword, "$scope"))
        return open_scope(reading);
    if (!strcmp(keyword, "$upscope") && reading->scope->parent)
        reading->scope = reading->scope->parent;
    return strcmp(keyword, "$timescale") || set_time_unit(reading);
}

bool vcd_header_read(struct vcd_header *header, struct vcd_words *words)
{
    *header = (struct vcd_header){.scopes = g_ptr_array_new_with_free_func(free_scope),
                                  .scopes_by_name = g_hash_table_new(g_str_hash, g_str_equal),
                                  .nets = g_ptr_array_new_with_free_func(free_net),
                                  .by_short_code =
                                      g_new0(struct vcd_net *, VCD_CODE_BASE * VCD_CODE_BASE * VCD_CODE_BASE),
                                  .by_long_code = g_hash_table_new(g_str_hash, g_str_equal),
                                  .strings = g_string_chunk_new(1 << 16)};
    g_autoptr(GPtrArray) fields = g_ptr_array_new_with_free_func(g_free);
    struct reading reading = {header, words, find_scope(header, NULL, ""), fields, NULL};
    for (const char *word; (word = vcd_word(words)) && !vcd_word_may_be_cut(words);) {
        if (*word != '$' || !strcmp(word, "$end"))
            return vcd_refuse(words, "'%.40s' stands where the header has a keyword such as $var", word);
        g_autofree char *keyword = g_strdup(word);
        g_ptr_array_set_size(fields, 0);
        if (!vcd_words_until_end(words, fields))
            break;
        if (!strcmp(keyword, "$enddefinitions"))
            return true;
        if (!declare(&reading, keyword))
            return false;
    }
    return vcd_refuse(words, words->lines.has_nul ? "the header holds a zero byte"
                                                  : "the dump ends inside its header, before any value");
}

void vcd_header_clear(struct vcd_header *header)
{
    if (!header->scopes)
        return;
    g_ptr_array_unref(header->scopes);
    g_hash_table_unref(header->scopes_by_name);
    g_ptr_array_unref(header->nets);
    g_free((void *)header->by_short_code);
    g_hash_table_unref(header->by_long_code);
    g_string_chunk_free(header->strings);
}
