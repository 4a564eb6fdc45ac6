#include "rtl/items.h"

#define MAX_UNCLAIMED 65536
/* Of the data, in one argument: its digits must fit a string. */
#define BITS_PER_ARG 2048U

struct rtl_journey {
    uint32_t items;
    bool is_dropped;
};

static int by_key_then_age(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused)
{
    const struct rtl_item *first = a, *second = b;
    if (first->key != second->key)
        return first->key < second->key ? -1 : 1;
    return (first->serial > second->serial) - (first->serial < second->serial);
}

static void list_as_unclaimed(struct rtl_item *item)
{
    struct rtl_watcher *owner = item->owner;
    if (!owner->unclaimed)
        owner->unclaimed = g_sequence_new(NULL);
    item->unclaimed = g_sequence_insert_sorted(owner->unclaimed, item, by_key_then_age, NULL);
}

static void unlist(struct rtl_item *item)
{
    g_clear_pointer(&item->unclaimed, g_sequence_remove);
    if (item->between)
        rtl_exit(item->owner->output, g_steal_pointer(&item->between), item->object);
}

static void wait_for_claim(struct rtl_item *item)
{
    struct rtl_watcher *owner = item->owner;
    if (item->unclaimed && !item->is_inside && (item->between = owner->between))
        rtl_enter(owner->output, item->between, item->object);
}

static void free_item(struct rtl_item *item)
{
    g_queue_unlink(&item->owner->items, &item->link);
    if (!--item->journey->items)
        g_free(item->journey);
    g_free(item);
}

static void free_if_done(struct rtl_item *item, struct recorded_node *place)
{
    if (item->is_inside || item->unclaimed || item->is_claimed)
        return;
    if (item->object && item->journey->items == 1)
        rtl_end(item->owner->output, place, item->object, item->journey->is_dropped);
    free_item(item);
}

static struct rtl_item *oldest_with_key(const struct rtl_watcher *watcher, uint64_t key)
{
    if (!watcher->unclaimed)
        return NULL;
    GSequenceIter *place =
        g_sequence_search(watcher->unclaimed, &(struct rtl_item){.key = key}, by_key_then_age, NULL);
    struct rtl_item *item = g_sequence_iter_is_end(place) ? NULL : g_sequence_get(place);
    return item && item->key == key ? item : NULL;
}

static struct rtl_item *claim(struct rtl_watcher *watcher, uint64_t key)
{
    struct rtl_item *found = NULL;
    for (guint i = 0; i < watcher->upstream->len; i++) {
        struct rtl_item *item = oldest_with_key(watcher->upstream->pdata[i], key);
        if (item && (!found || item->serial < found->serial))
            found = item;
    }
    if (found) {
        unlist(found);
        found->is_claimed = true;
    } else if (watcher->upstream->len) {
        rtl_warn_once(watcher->output, watcher->place, &watcher->has_warned_of_stranger,
                      watcher->spec.key_width
                          ? "an item came with a key that nothing before it had, and starts a new journey"
                          : "more items came than went in before it, so journeys by order may be mixed up");
    }
    return found;
}

static void describe_data(const struct rtl_watcher *watcher, uint64_t object)
{
    const struct rtl_signal *data = &watcher->spec.signals[0][RTL_DATA];
    struct rtl_signal low = rtl_slice(data, 0, 64);
    bool is_known = !rtl_has_unknown(&low);
    if (data->width && is_known)
        rtl_arg(watcher->output, watcher->place, object, simtrack_arg_hex("data", rtl_value(data, 0)));
    if (data->width <= 64 && is_known)
        return;
    g_autoptr(GString) digits = g_string_new(NULL);
    for (uint32_t lsb = 0; lsb < MIN(data->width, RTL_MAX_WIDTH); lsb += BITS_PER_ARG) {
        char name[sizeof "bits_from_4294967295"] = "bits";
        if (lsb)
            g_snprintf(name, sizeof name, "bits_from_%u", lsb);
        struct rtl_signal part = rtl_slice(data, lsb, BITS_PER_ARG);
        rtl_spell(&part, digits);
        rtl_arg(watcher->output, watcher->place, object, simtrack_arg_string(name, digits->str));
    }
}

static void start_journey(struct rtl_item *item, const char *kind, uint64_t bytes)
{
    const struct rtl_watcher *watcher = item->owner;
    struct rtl_output *output = watcher->output;
    item->journey = g_new0(struct rtl_journey, 1);
    if (!watcher->has_downstream && output->is_traced && !output->is_traced(watcher->place))
        return;
    item->object = RTL_PLAY(output, OBJECT, watcher->place, .object = {.kind = kind, .bytes = bytes});
    describe_data(watcher, item->object);
}

struct rtl_item *rtl_item_admit(struct rtl_watcher *watcher, const char *kind, uint64_t bytes)
{
    const struct rtl_spec *spec = &watcher->spec;
    struct rtl_signal key = rtl_slice(&spec->signals[0][RTL_DATA], spec->key_lsb, spec->key_width);
    struct rtl_item *item = g_new(struct rtl_item, 1);
    *item = (struct rtl_item){.link.data = item,
                              .owner = watcher,
                              .key = rtl_value(&key, 0),
                              .serial = ++*watcher->last_serial,
                              .is_inside = true};
    g_queue_push_tail_link(&watcher->items, &item->link);
    if ((item->source = claim(watcher, item->key))) {
        item->journey = item->source->journey;
        item->object = item->source->object;
    } else {
        start_journey(item, kind, bytes);
    }
    item->journey->items++;
    watcher->inside++;
    rtl_enter(watcher->output, watcher->place, item->object);
    if (watcher->has_downstream)
        list_as_unclaimed(item);
    return item;
}

/* What is withdrawn is still upstream, and may come again. */
static void let_go_of(struct rtl_item *source, bool gives_back)
{
    source->is_claimed = false;
    if (gives_back) {
        list_as_unclaimed(source);
        wait_for_claim(source);
    }
    free_if_done(source, source->owner->place);
}

void rtl_item_dismiss(struct rtl_item *item, enum rtl_parting parting)
{
    struct rtl_watcher *owner = item->owner;
    rtl_exit(owner->output, owner->place, item->object);
    bool is_left_over = item->unclaimed && owner->items.length > MAX_UNCLAIMED + owner->inside;
    owner->inside--;
    if (is_left_over)
        rtl_warn_once(owner->output, owner->place, &owner->has_warned_of_leftovers,
                      "65,536 items have not come out behind it, so further journeys end here");
    if (parting != RTL_DELIVERED || is_left_over)
        unlist(item);
    bool goes_back = parting == RTL_WITHDRAWN && item->source && !item->source->is_gone;
    item->is_gone = parting != RTL_DELIVERED;
    item->journey->is_dropped |= item->is_gone && !goes_back;
    if (item->source)
        let_go_of(g_steal_pointer(&item->source), goes_back);
    item->is_inside = false;
    wait_for_claim(item);
    free_if_done(item, owner->place);
}

void rtl_items_drop_unclaimed(struct rtl_watcher *watcher)
{
    for (GList *link = watcher->items.head, *next; link; link = next) {
        struct rtl_item *item = link->data;
        next = link->next;
        item->is_gone = true;
        item->journey->is_dropped |= item->unclaimed != NULL;
        unlist(item);
        free_if_done(item, watcher->place);
    }
}

void rtl_items_clear(struct rtl_watcher *watcher)
{
    for (GList *link = watcher->items.head, *next; link; link = next) {
        next = link->next;
        free_item(link->data);
    }
    g_clear_pointer(&watcher->unclaimed, g_sequence_free);
}
