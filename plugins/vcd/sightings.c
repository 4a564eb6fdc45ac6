#include "vcd/sightings.h"

#include <string.h>

/* What stands before and after a signal's name to give its direction, or its number. */
struct affixes {
    const char *before;
    char *after;
};

/* A valid signal's name, in lower case: before, stem, "valid", after. */
struct naming {
    char *stem;
    struct affixes forward, backward;
};

struct search {
    const struct vcd_scope *scope;
    GHashTable *variables; /* by name in lower case */
    GHashTable *taken;     /* the valid signals of AXI ports */
    GPtrArray *sightings;
};

static void free_sighting(gpointer sighting)
{
    g_free(((struct vcd_sighting *)sighting)->name);
    g_free(sighting);
}

GPtrArray *vcd_sightings_new(void)
{
    return g_ptr_array_new_with_free_func(free_sighting);
}

static bool is_among(const char *word, const char *list)
{
    g_autofree char *padded = g_strconcat(" ", word, " ", NULL);
    return strstr(list, padded);
}

enum vcd_side vcd_side_of_name(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_auto(GStrv) words = g_strsplit_set(lower, "_0123456789[]()", -1);
    for (char **word = words; *word; word++) {
        if (is_among(*word, " s slv slave in input enq push saxi saxis "))
            return VCD_RECEIVES;
        if (is_among(*word, " m mst master out output deq pop maxi maxis "))
            return VCD_SENDS;
    }
    return VCD_NO_SIDE;
}

/* ---- Names */

static const char *const directions[][2] = {{"_i", "_o"}, {"_in", "_out"}};

static enum vcd_side side_of_affixes(const struct affixes *affixes)
{
    for (size_t i = 0; i < G_N_ELEMENTS(directions); i++)
        for (int is_output = 0; is_output < 2; is_output++)
            if (g_str_has_suffix(affixes->after, directions[i][is_output]))
                return is_output ? VCD_SENDS : VCD_RECEIVES;
    return !*affixes->before ? VCD_NO_SIDE : *affixes->before == 'o' ? VCD_SENDS : VCD_RECEIVES;
}

/* Of `after`, without its direction. */
static size_t plain_length(const char *after)
{
    return side_of_affixes(&(struct affixes){"", (char *)after}) ? (size_t)(strrchr(after, '_') - after)
                                                                 : strlen(after);
}

static struct affixes flipped(const struct affixes *affixes)
{
    const char *direction = affixes->after + plain_length(affixes->after), *other = "";
    for (size_t i = 0; i < G_N_ELEMENTS(directions); i++)
        for (int is_output = 0; is_output < 2; is_output++)
            other = strcmp(direction, directions[i][is_output]) ? other : directions[i][!is_output];
    return (struct affixes){
        !*affixes->before         ? ""
        : *affixes->before == 'o' ? "i_"
                                  : "o_",
        g_strdup_printf("%.*s%s", (int)(direction - affixes->after), affixes->after, other)};
}

static const struct vcd_variable *find_field(const struct search *search, const struct affixes *affixes,
                                             const char *stem, enum rtl_field field)
{
    static const char *const synonyms[RTL_FIELD_COUNT][5] = {
        [RTL_VALID] = {"vld"}, [RTL_READY] = {"rdy"}, [RTL_DATA] = {"bits", "payload", "dat", "msg"}};
    static const char *const bundles[] = {"", "bits_", "payload_"};
    for (size_t i = 0; i < (field > RTL_READY ? G_N_ELEMENTS(bundles) : 1); i++) {
        const char *const *synonym = synonyms[field];
        for (const char *word = rtl_field_names[field]; word; word = *synonym++) {
            g_autofree char *name =
                g_strconcat(affixes->before, stem, bundles[i], word, affixes->after, NULL);
            const struct vcd_variable *variable = g_hash_table_lookup(search->variables, name);
            if (variable)
                return variable;
        }
    }
    return NULL;
}

static void clear_naming(struct naming *naming)
{
    g_free(naming->stem);
    g_free(naming->forward.after);
    g_free(naming->backward.after);
}

static bool parse_valid(const char *name, struct naming *naming)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    const char *word = g_strrstr(lower, "valid"), *after = word ? word + strlen("valid") : NULL;
    if (!word && (word = g_strrstr(lower, "vld")))
        after = word + strlen("vld");
    if (!word)
        return false;
    const char *before = g_str_has_prefix(lower, "i_") ? "i_" : g_str_has_prefix(lower, "o_") ? "o_" : "";
    *naming =
        (struct naming){.stem = g_strndup(lower + strlen(before), (size_t)(word - lower) - strlen(before)),
                        .forward = {before, g_strdup(after)}};
    return true;
}

/* An input valid goes with an output ready. But some designs name a whole channel `in`, and where a scope has
 * both readies only _i and _o are sure to be directions. Returns the other ready if it is in doubt. */
static const struct vcd_variable *choose_backward(const struct search *search, struct naming *naming)
{
    const struct affixes *forward = &naming->forward;
    naming->backward = flipped(forward);
    const struct vcd_variable *opposite = find_field(search, &naming->backward, naming->stem, RTL_READY);
    const struct vcd_variable *alike = find_field(search, forward, naming->stem, RTL_READY);
    if (!opposite) {
        g_free(naming->backward.after);
        naming->backward = (struct affixes){forward->before, g_strdup(forward->after)};
    }
    bool is_sure = g_str_has_suffix(forward->after, "_i") || g_str_has_suffix(forward->after, "_o");
    return opposite && alike && opposite != alike && !is_sure ? alike : NULL;
}

/* ---- Sightings */

/* False, with nothing filled in, unless it has a valid and a ready of one width. */
static bool find_channel(const struct search *search, const struct naming *naming, const char *stem,
                         enum rtl_channel channel, struct vcd_sighting *sighting)
{
    const struct vcd_variable **pins = sighting->pins[channel];
    for (enum rtl_field field = 0; field < RTL_FIELD_COUNT; field++) {
        bool goes_back = rtl_is_response(channel) != (field == RTL_READY);
        if (rtl_has_pin(sighting->protocol, (struct rtl_pin){channel, field}))
            pins[field] = find_field(search, goes_back ? &naming->backward : &naming->forward, stem, field);
        if (field == RTL_READY && !(pins[RTL_VALID] && pins[RTL_READY] &&
                                    pins[RTL_VALID]->net->width == pins[RTL_READY]->net->width)) {
            pins[RTL_VALID] = pins[RTL_READY] = NULL;
            return false;
        }
    }
    return true;
}

static bool find_direction(const struct search *search, const struct naming *naming, size_t base_length,
                           enum rtl_channel first, enum rtl_channel last, struct vcd_sighting *sighting)
{
    bool is_whole = true;
    for (enum rtl_channel channel = first; channel <= last; channel++) {
        g_autofree char *stem = g_strdup_printf("%.*s%s%s", (int)base_length, naming->stem,
                                                rtl_channel_names[channel], naming->stem + base_length + 2);
        is_whole = is_whole && find_channel(search, naming, stem, channel, sighting);
    }
    for (enum rtl_channel channel = first; channel <= last; channel++) {
        if (is_whole)
            g_hash_table_add(search->taken, (gpointer)sighting->pins[channel][RTL_VALID]);
        else
            memset((void *)sighting->pins[channel], 0, sizeof sighting->pins[channel]);
    }
    return is_whole;
}

/* These two give the length of the stem's part that names the port. */
static bool find_axi(const struct search *search, const struct naming *naming, struct vcd_sighting *sighting,
                     size_t *length)
{
    *length = strlen(naming->stem) - (g_str_has_suffix(naming->stem, "_") ? 1 : 0);
    if (*length < 2 || naming->stem[*length - 2] != 'a' || !strchr("rw", naming->stem[*length - 1]))
        return false;
    *length -= 2;
    sighting->protocol = RTL_AXI;
    bool writes = find_direction(search, naming, *length, RTL_AW, RTL_B, sighting);
    return find_direction(search, naming, *length, RTL_AR, RTL_R, sighting) || writes;
}

static bool find_pair(const struct search *search, const struct naming *naming, struct vcd_sighting *sighting,
                      size_t *length)
{
    bool is_stream = !strcmp(naming->stem, "t") || g_str_has_suffix(naming->stem, "_t");
    *length = strlen(naming->stem) - is_stream;
    sighting->protocol = is_stream ? RTL_STREAM : RTL_CHANNEL;
    return find_channel(search, naming, naming->stem, 0, sighting);
}

/* Failing the names, a scope drives what it declares as a register. */
static enum vcd_side side_of(const struct vcd_sighting *sighting, const struct naming *naming)
{
    const struct vcd_variable *const *pins = vcd_first_channel(sighting);
    const struct vcd_variable *valid = pins[RTL_VALID], *ready = pins[RTL_READY];
    enum vcd_side side = side_of_affixes(&naming->forward);
    side = side ? side : vcd_side_of_name(sighting->name);
    if (side || valid->is_register == ready->is_register)
        return side;
    return valid->is_register ? VCD_SENDS : VCD_RECEIVES;
}

/* In the design's own case. One that only its direction names keeps that. */
static char *name_of(const struct vcd_variable *valid, const struct naming *naming, size_t length)
{
    const char *stem = valid->name + strlen(naming->forward.before);
    const char *after = valid->name + strlen(valid->name) - strlen(naming->forward.after);
    while (length && stem[length - 1] == '_')
        length--;
    size_t after_length = plain_length(naming->forward.after);
    enum vcd_side side = side_of_affixes(&naming->forward);
    if (!length && !after_length && side)
        return g_strdup(side == VCD_SENDS ? "out" : "in");
    bool starts_name = !length && after_length && *after == '_';
    return g_strdup_printf("%.*s%.*s", (int)length, stem, (int)after_length - starts_name,
                           after + starts_name);
}

static void look_at(const struct search *search, const struct vcd_variable *valid, bool seeks_axi)
{
    struct naming naming;
    if (g_hash_table_contains(search->taken, valid) || !parse_valid(valid->name, &naming))
        return;
    struct vcd_sighting sighting = {.scope = search->scope, .other_ready = choose_backward(search, &naming)};
    size_t length;
    if ((seeks_axi ? find_axi : find_pair)(search, &naming, &sighting, &length)) {
        const char *after = naming.forward.after;
        sighting.name = name_of(valid, &naming, length);
        sighting.side = side_of(&sighting, &naming);
        sighting.doubt = valid->net->width > 1  ? VCD_VECTOR
                         : sighting.other_ready ? VCD_TWO_READIES
                                                : VCD_NO_DOUBT;
        sighting.has_odd_suffix = strspn(after, "_0123456789[]()") < plain_length(after);
        struct vcd_sighting *kept = g_new(struct vcd_sighting, 1);
        *kept = sighting;
        g_ptr_array_add(search->sightings, kept);
    }
    clear_naming(&naming);
}

void vcd_sight(const struct vcd_scope *scope, GPtrArray *sightings)
{
    g_autoptr(GHashTable) variables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (guint i = 0; i < scope->variables->len; i++) {
        struct vcd_variable *variable = scope->variables->pdata[i];
        if (variable->net->is_real || variable->net->is_text)
            continue;
        char *lower = g_ascii_strdown(variable->name, -1);
        if (strstr(lower, "valid") || strstr(lower, "vld"))
            g_ptr_array_add(candidates, variable);
        g_hash_table_insert(variables, lower, variable);
    }
    struct search search = {scope, variables, taken, sightings};
    for (int round = 0; round < 2; round++)
        for (guint i = 0; i < candidates->len; i++)
            look_at(&search, candidates->pdata[i], round == 0);
}
