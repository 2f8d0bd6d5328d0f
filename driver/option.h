/* option.h - check the values of options. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* An option that fills a char * for one of the functions below. */
#define TEXT_OPTION(name, text, help, placeholder)                       \
	{                                                                \
		name, 0, 0, G_OPTION_ARG_STRING, text, help, placeholder \
	}

/*
 * Each leaves *out alone if text is NULL. On a bad value it says what --name
 * takes and returns false. The bounds are inclusive.
 */
bool option_number(double *out, const char *name, const char *text, double low,
		   double high);
bool option_count(uint32_t *out, const char *name, const char *text,
		  uint32_t low, uint32_t high);

/* The index of text in choices, which end with NULL; in any letter case. */
bool option_choice(uint32_t *out, const char *name, const char *text,
		   const char *const *choices);

/* Append the doubles of a list such as "1,2.5,4". */
bool option_numbers(GArray *out, const char *name, const char *text, double low,
		    double high);

/* Release the text of each TEXT_OPTION, once it has been checked. */
void options_free(const GOptionEntry *options);
