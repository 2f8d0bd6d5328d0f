/* generate.h - the kinds of input that motley generate can make up. */
#pragma once

#include "driver/command.h"

void generate_register(const command_t *kind);

/* Linking a file that says this adds "motley generate NAME"; see COMMAND. */
#define GENERATOR(name, summary, run)                                 \
	__attribute__((constructor)) static void register_##run(void) \
	{                                                             \
		static const command_t kind = { name, summary, run }; \
		generate_register(&kind);                             \
	}
