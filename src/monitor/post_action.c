#include "monitor/post_action.h"

#include "base/voice.h"
#include "config/pattern.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>

#define KEY "post-action"

struct post_action {
    const char *section, *mesh;
    GStrv words; /* split before any name goes in, so that a name is never read as syntax */
    bool blocking, withheld;
};

static void append_path(GString *pattern, const char *path)
{
    g_autofree char *whole =
        g_path_is_absolute(path) ? g_strdup(path) : g_canonicalize_filename(path, NULL);
    for (const char *at = whole; *at; at++)
        for (int copies = *at == '{' || *at == '}' ? 2 : 1; copies; copies--)
            g_string_append_c(pattern, *at);
}

/* NULL if its braces hold something unknown. */
static char *expand_word(const char *word, const char *mesh, written_file file)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (size_t taken = 0; *word; word += taken) {
        bool is_mesh = g_str_has_prefix(word, "{mesh}");
        if (is_mesh || g_str_has_prefix(word, "{soln}")) {
            append_path(pattern, is_mesh ? mesh : file.path);
            taken = strlen("{mesh}");
        } else {
            taken = g_str_has_prefix(word, "{{") ? 2 : 1;
            g_string_append_len(pattern, word, (gssize)taken);
        }
    }
    return pattern_expand(pattern->str, file.number, file.t, NULL);
}

/* One that is in quotes is meant as text. */
static bool is_operator_of_a_shell(const char *word, const char *line)
{
    const char *found = strstr(line, word);
    return found && found > line && found[-1] == ' ' &&
           g_regex_match_simple("^(\\|\\|?|&&?|<|[12&]?>\\S*)\\z", word, G_REGEX_RAW, 0);
}

const post_action *post_action_read(const monitor_keys *keys)
{
    section *s = keys->section;
    const settings_context *context = keys->reader->context;
    value_allow(s, KEY "-mode");
    const char *text = value_given(s, KEY) ? value_text(s, KEY, REQUIRED) : NULL;
    if (!text)
        return NULL;

    post_action *action = READER_NEW(keys->reader, post_action);
    *action = (post_action){reader_text(keys->reader, s->name), context->mesh_path,
                            .blocking = value_choice(s, KEY "-mode", "blocking",
                                                     CHOICES("blocking", "non-blocking")) == 0,
                            .withheld = context->stored && !context->runs_stored_commands};
    if (!g_shell_parse_argv(text, NULL, &action->words, NULL)) {
        value_problem(s, KEY, "this is no command; is a quote left open?");
        return NULL;
    }
    reader_keep(keys->reader, action->words, (GDestroyNotify)g_strfreev);
    for (char **word = action->words; *word; word++) {
        g_autofree char *trial = expand_word(*word, "/", (written_file){.path = "/"});
        if (!trial)
            value_problem(s, KEY,
                          "braces hold {mesh}, {soln}, {t} or {n}; write {{ and }} for braces");
        if (!context->stored && is_operator_of_a_shell(*word, text))
            value_problem(s, KEY,
                          "no shell runs this, so '%.20s' would be a mere argument; use one, as in "
                          "sh -c 'ls \"$1\" >log' - {soln}",
                          *word);
    }
    return action;
}

bool post_action_will_run(const post_action *action)
{
    return action && !action->withheld;
}

static char *program_of(const post_action *action)
{
    const char *name = action->words[0];
    return g_str_has_prefix(name, "~/") ? g_strconcat(g_get_home_dir(), name + 1, NULL)
                                        : g_strdup(name);
}

bool post_action_check(const post_action *action, GError **error)
{
    if (!action)
        return true;
    if (action->withheld) {
        g_autofree char *command = g_strjoinv(" ", action->words);
        g_autofree char *shown = document_printable(command);
        voice_say(VOICE_REPORT,
                  "Note:     [%s] the solution's " KEY " is skipped, unless --" KEY
                  " is given: %s\n",
                  action->section, shown);
        return true;
    }
    g_autofree char *name = program_of(action), *found = g_find_program_in_path(name);
    return found || fail(error, KEY ": there is no program '%s' that can be run", name);
}

/* Without a launcher's variables, or a program that uses MPI would take itself for this rank. */
static GStrv environment_alone(void)
{
    g_auto(GStrv) all = g_get_environ();
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **entry = all; *entry; entry++)
        if (!g_regex_match_simple("^(OMPI_(?!ALLOW_)|PMIX?_|MV2_COMM_|PALS_|FLUX_(JOB|TASK)_|"
                                  "SLURM_(STEP_NUM_TASKS|PROCID)=)",
                                  *entry, G_REGEX_RAW, 0))
            g_strv_builder_add(kept, *entry);
    return g_strv_builder_end(kept);
}

/* A signal that is meant to stop the run also reaches the command, and the run must then live to
 * write its checkpoint. So that is only a warning. */
static bool reap(const post_action *action, GPid *running, GError **error)
{
    int status = 0;
    while (*running && waitpid(*running, &status, 0) < 0 && errno == EINTR)
        continue;
    *running = 0;
    if (WIFSIGNALED(status))
        voice_say(VOICE_WARNING, "Warning:  [%s] " KEY ": %s: %s\n", action->section,
                  action->words[0], strsignal(WTERMSIG(status)));
    return !WIFEXITED(status) || !WEXITSTATUS(status) ||
           fail(error, "[%s] " KEY ": %s exited with status %d", action->section, action->words[0],
                WEXITSTATUS(status));
}

void post_action_wait(const post_action *action, GPid *running)
{
    g_autoptr(GError) fault = NULL;
    if (*running && !reap(action, running, &fault))
        voice_say(VOICE_WARNING, "Warning:  %s\n", fault->message);
}

bool post_action_run(const post_action *action, written_file file, GPid *running, GError **error)
{
    if (!post_action_will_run(action))
        return true;
    post_action_wait(action, running);

    g_auto(GStrv) words = g_new0(char *, g_strv_length(action->words) + 1);
    for (size_t i = 0; action->words[i]; i++)
        words[i] = i ? expand_word(action->words[i], action->mesh, file) : program_of(action);
    g_auto(GStrv) environment = environment_alone();
    g_autoptr(GError) fault = NULL;
    if (!g_spawn_async(NULL, words, environment, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                       NULL, NULL, running, &fault))
        return fail(error, "[%s] " KEY ": %s", action->section, fault->message);
    return !action->blocking || reap(action, running, error);
}
