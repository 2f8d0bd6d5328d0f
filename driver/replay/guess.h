/* guess.h - a recorded job's time on the node types that it did not run on. */
#pragma once

#include "driver/replay/stage.h"

/* The ways of guessing. */
enum {
	GUESS_ESTIMATED,
	GUESS_EQUAL,
	GUESS_FIRST_DRAW, /* this and the rest: within the estimates' doubt */
	GUESSES = GUESS_FIRST_DRAW + 4,
};

typedef struct guess guess_t;

/* Learn from the whole history, and add to the stage's notes. */
guess_t *guess_create(stage_t *stage);

/* GUESSES, or 1 if all would come to the same. */
uint32_t guess_count(const guess_t *guess);

/* Set the stage's true times in this way. Given times are left alone. */
void guess_apply(const guess_t *guess, uint32_t way, uint32_t seed);

/* Accepts NULL. */
void guess_destroy(guess_t *guess);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(guess_t, guess_destroy)
