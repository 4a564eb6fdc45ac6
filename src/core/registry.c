#include "core/registry.h"

#include <gmodule.h>
#include <string.h>

#include "builtin.h"
#include "core/errors.h"

static const simtrack_backend *const built_in[] = {&perfetto_backend, &text_backend, &stats_backend,
                                                   &null_backend};

/* The first words of the options that belong to no backend. */
static const char *const reserved_names[] = {"stdout", "time",    "monitor", "plugin", "off",
                                             "strict", "signals", "output",  "open",   NULL};

GPtrArray *registry_new(void)
{
    GPtrArray *registry = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++)
        registry_add(registry, built_in[i], NULL, NULL);
    return registry;
}

static bool check_table(const simtrack_backend *backend, GError **error)
{
    if (!backend)
        return fail(error, "the backend table is NULL");
    if (backend->abi != SIMTRACK_BACKEND_ABI)
        return fail(error, "the backend has ABI %u; this simtrack takes ABI %u", backend->abi,
                    SIMTRACK_BACKEND_ABI);
    if (backend->size < offsetof(simtrack_backend, help))
        return fail(error, "the backend's size is %u; set it to sizeof (simtrack_backend)", backend->size);
    const char *name = backend->name ? backend->name : "";
    if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")])
        return fail(error, "'%s' is no name for a backend; use lower-case letters, digits and '_'", name);
    if (g_strv_contains(reserved_names, name))
        return fail(error, "the backend name '%s' is taken by an option", name);
    return true;
}

bool registry_add(GPtrArray *registry, const simtrack_backend *backend, void *user, GError **error)
{
    if (!check_table(backend, error))
        return false;
    for (guint i = 0; i < registry->len; i++) {
        const struct offer *other = registry->pdata[i];
        if (!strcmp(other->ops.name, backend->name))
            return fail(error, "there is already a backend called '%s'", backend->name);
    }
    struct offer *offer = g_new0(struct offer, 1);
    offer->ops.default_level = SIMTRACK_LEVEL_TRACE;
    memcpy(&offer->ops, backend, MIN(backend->size, sizeof offer->ops));
    offer->original = backend;
    offer->user = user;
    g_ptr_array_add(registry, offer);
    return true;
}

bool registry_load(GPtrArray *registry, const char *path, GError **error)
{
    /* Without a slash the loader would search the library path, and pass over a file right here. */
    g_autofree char *location =
        g_file_test(path, G_FILE_TEST_EXISTS) ? g_canonicalize_filename(path, NULL) : g_strdup(path);
    GModule *module = g_module_open(location, G_MODULE_BIND_LOCAL);
    if (!module)
        return fail(error, "cannot load '%s': %s", path, g_module_error());
    union {
        gpointer symbol;
        const simtrack_backend *(*call)(void);
    } entry;
    if (!g_module_symbol(module, "simtrack_plugin", &entry.symbol)) {
        g_module_close(module);
        return fail(error, "'%s' is not a plugin: it defines no simtrack_plugin()", path);
    }
    g_module_make_resident(module);
    const simtrack_backend *backend = entry.call();
    for (guint i = 0; i < registry->len; i++)
        if (((const struct offer *)registry->pdata[i])->original == backend)
            return true;
    if (!registry_add(registry, backend, NULL, error)) {
        g_prefix_error(error, "'%s': ", path);
        return false;
    }
    ((struct offer *)registry->pdata[registry->len - 1])->is_plugin = true;
    return true;
}
