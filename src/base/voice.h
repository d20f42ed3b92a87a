/* The solver's one way to tell its user something short of a failure. It never prints: whoever has
 * called it says, for that thread, where the text goes. By default that is nowhere. */
#ifndef RIFFLE_BASE_VOICE_H
#define RIFFLE_BASE_VOICE_H

#include <glib.h>

typedef enum {
    VOICE_REPORT,
    VOICE_ADVICE, /* a warning that belongs among the reports */
    VOICE_WARNING
} voice_tone;

typedef struct {
    void (*speak)(voice_tone tone, const char *text, void *user);
    void *user;
} voice;

/* Returns the one that this thread had. */
voice voice_use(voice next);

/* The text is whole lines, each with its newline. */
void voice_say(voice_tone tone, const char *format, ...) G_GNUC_PRINTF(2, 3);
void voice_say_list(voice_tone tone, const char *format, va_list args) G_GNUC_PRINTF(2, 0);

#endif
