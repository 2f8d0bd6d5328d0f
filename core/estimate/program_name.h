/* program_name.h - strip a name of what changes from run to run. */
#pragma once

#define MOTLEY_PROGRAM_MAX_BYTES 96

/*
 * Text without its run number, UUIDs, hashes and dates: printable UTF-8 of at
 * most MOTLEY_PROGRAM_MAX_BYTES, empty if no letter is left. Any bytes are
 * accepted. Release the result with g_free().
 */
char *motley_program_name(const char *text);
