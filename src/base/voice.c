#include "base/voice.h"

static _Thread_local voice current;

voice voice_use(voice next)
{
    voice before = current;
    current = next;
    return before;
}

void voice_say_list(voice_tone tone, const char *format, va_list args)
{
    if (!current.speak)
        return;
    g_autofree char *text = g_strdup_vprintf(format, args);
    current.speak(tone, text, current.user);
}

void voice_say(voice_tone tone, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    voice_say_list(tone, format, args);
    va_end(args);
}
