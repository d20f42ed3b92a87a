#include "config/adjustable.h"

#include <string.h>

adjustable *adjustable_find(const adjustable_set *set, const char *name)
{
    for (int i = 0; set && i < set->count; i++)
        if (strcmp(set->items[i].name, name) == 0)
            return &set->items[i];
    return NULL;
}
