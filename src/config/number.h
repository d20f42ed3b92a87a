/* Numbers as text, in configs, file names and CSV files. */
#ifndef RIFFLE_CONFIG_NUMBER_H
#define RIFFLE_CONFIG_NUMBER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char text[32];
} number_text;

/* The fewest digits that read back exactly, laid out as Python does: 2.0, 0.001, 1e-05. */
number_text number_format(double value);

/* As printf's "%.PRECISION" with the `style` e, f or g, but with a point in every locale. */
void number_print(char *text, size_t size, double value, int precision, char style);

/* Reads a finite decimal number and moves `text` past it. */
bool number_scan(const char **text, double *value);

/* The same for a text that must hold nothing else. */
bool number_is_plain(const char *text, double *value);

#endif
