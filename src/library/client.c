#include "config.h"

#include "library/client.h"

#include "base/voice.h"
#include "io/h5.h"
#include "library/handlers.h"

#include <fenv.h>
#include <locale.h>
#include <string.h>

/* No structure will ever be longer, so a greater size was never set. */
enum { LONGEST_STRUCTURE = 4096, MOST_NAMES = 1 << 16 };

typedef struct {
    locale_t locale;
    fenv_t arithmetic;
    h5_printer printer;
    voice voice;
} surroundings;

struct client {
    riffle_listener *listener;
    riffle_interrupt *interrupt;
    void *user;
    GPtrArray *renamed; /* a path, and then its name */
    voice voice;
    locale_t plain;
    bool in_call;
    surroundings outside;
    signal_handlers handlers; /* when the call began */
};

static GPrivate last_error = G_PRIVATE_INIT(g_free);

uint32_t riffle_flow_revision(void)
{
    return RIFFLE_FLOW_REVISION;
}

const char *riffle_flow_release(void)
{
    return PACKAGE_VERSION;
}

const char *riffle_flow_error(void)
{
    const char *reason = g_private_get(&last_error);
    return reason ? reason : "";
}

riffle_status client_refuse(const char *reason)
{
    g_private_replace(&last_error, g_strdup(reason));
    return RIFFLE_ERROR_ARGUMENT;
}

static void speak(voice_tone tone, const char *text, void *data);

client *client_new(riffle_listener *listener, riffle_interrupt *interrupt, void *user)
{
    client *c = g_new(client, 1);
    *c = (client){listener,
                  interrupt,
                  user,
                  g_ptr_array_new_with_free_func(g_free),
                  {listener ? speak : NULL, c},
                  .plain = newlocale(LC_ALL_MASK, "C", NULL)};
    return c;
}

client *client_of_command(void)
{
    client *c = client_new(NULL, NULL, NULL);
    c->voice = voice_use((voice){0});
    voice_use(c->voice);
    return c;
}

void client_free(client *c)
{
    if (!c)
        return;
    g_ptr_array_unref(c->renamed);
    if (c->plain)
        freelocale(c->plain);
    g_free(c);
}

void client_rename(client *c, const char *path, const char *name)
{
    g_ptr_array_add(c->renamed, g_strdup(path));
    g_ptr_array_add(c->renamed, g_strdup(name));
}

/* A path does not count where it only starts a longer one, as .../1 does .../12. */
static char *with_its_names(const client *c, const char *text)
{
    GString *named = g_string_new(NULL);
    while (*text) {
        size_t taken = 0;
        for (guint i = 0; !taken && i < c->renamed->len; i += 2) {
            size_t length = strlen(c->renamed->pdata[i]);
            if (strncmp(text, c->renamed->pdata[i], length) != 0 || g_ascii_isdigit(text[length]))
                continue;
            g_string_append(named, c->renamed->pdata[i + 1]);
            taken = length;
        }
        if (!taken)
            g_string_append_c(named, text[taken++]);
        text += taken;
    }
    return g_string_free(named, false);
}

static void go_in(client *c)
{
    c->outside.locale = uselocale(c->plain);
    fegetenv(&c->outside.arithmetic);
    fesetenv(FE_DFL_ENV);
    c->outside.printer = h5_silence();
    c->outside.voice = voice_use(c->voice);
}

static void go_out(const client *c)
{
    handlers_give_back(&c->handlers);
    voice_use(c->outside.voice);
    h5_restore(c->outside.printer);
    fesetenv(&c->outside.arithmetic);
    uselocale(c->outside.locale);
}

static void speak(voice_tone tone, const char *text, void *data)
{
    client *c = data;
    g_autofree char *named = g_strchomp(with_its_names(c, text));
    go_out(c);
    c->listener(tone == VOICE_REPORT ? RIFFLE_MESSAGE_REPORT : RIFFLE_MESSAGE_WARNING, named,
                c->user);
    go_in(c);
}

int client_interrupts(void *data)
{
    client *c = data;
    if (!c->interrupt)
        return 0;
    go_out(c);
    int answer = c->interrupt(c->user);
    go_in(c);
    return answer;
}

riffle_status client_enter(client *c)
{
    if (!c)
        return client_refuse("the handle is NULL");
    if (c->in_call)
        return client_refuse("the handle is in another call, as it is during a callback");
    c->in_call = true;
    handlers_note(&c->handlers);
    go_in(c);
    return RIFFLE_OK;
}

riffle_status client_leave(client *c, GError *error, riffle_status usual)
{
    go_out(c);
    c->in_call = false;
    if (!error)
        return RIFFLE_OK;
    g_private_replace(&last_error, with_its_names(c, error->message));
    riffle_status status = fail_status(error);
    g_error_free(error);
    return status != RIFFLE_OK ? status : usual;
}

/* 0 after a failure. */
static size_t size_of(const void *structure, const char *type, GError **error)
{
    size_t size = structure ? *(const size_t *)structure : 0;
    if (!structure)
        fail_as(error, RIFFLE_ERROR_ARGUMENT, "the %s is NULL", type);
    else if (size <= sizeof size || size > LONGEST_STRUCTURE)
        fail_as(error, RIFFLE_ERROR_ARGUMENT, "set the `size` of the %s to its sizeof; it is %zu",
                type, size);
    else
        return size;
    return 0;
}

bool client_read(void *own, size_t size, const void *given, const char *type, GError **error)
{
    memset(own, 0, size);
    size_t given_size = size_of(given, type, error);
    if (!given_size)
        return false;
    for (size_t i = size; i < given_size; i++)
        if (((const char *)given)[i])
            return fail_as(error, RIFFLE_ERROR_ARGUMENT,
                           "the %s sets members that revision %d of the library lacks", type,
                           RIFFLE_FLOW_REVISION);
    memcpy(own, given, MIN(size, given_size));
    return true;
}

bool client_write(void *wanted, const void *own, size_t size, const char *type, GError **error)
{
    size_t room = size_of(wanted, type, error);
    if (!room)
        return false;
    memset(wanted, 0, room);
    memcpy(wanted, own, MIN(size, room));
    memcpy(wanted, &room, sizeof room);
    return true;
}

bool client_check_array(const void *array, size_t count, size_t needed, GError **error)
{
    if (count != needed)
        return fail_as(error, RIFFLE_ERROR_ARGUMENT, "the array has %zu numbers, but needs %zu",
                       count, needed);
    return array || !count || fail_as(error, RIFFLE_ERROR_ARGUMENT, "the array is NULL");
}

GStrv client_names(const char *const *names, size_t count, const char *what, GError **error)
{
    bool whole = count <= MOST_NAMES && (names || !count);
    g_autoptr(GStrvBuilder) copy = g_strv_builder_new();
    for (size_t i = 0; whole && i < count; i++)
        if ((whole = names[i] != NULL))
            g_strv_builder_add(copy, names[i]);
    if (whole)
        return g_strv_builder_end(copy);
    fail_as(error, RIFFLE_ERROR_ARGUMENT, "`%s` does not hold %zu names", what, count);
    return NULL;
}
