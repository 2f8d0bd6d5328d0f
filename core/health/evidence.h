/* evidence.h - tell a bad node from bad programs. */
#pragma once

#include <stdbool.h>

#include "core/health/record.h"

#define MOTLEY_MOST_WITNESSES 8
#define MOTLEY_PROGRAM_SLOTS 8192

/* A run that showed a symptom. Users, programs and nodes are hashes. */
typedef struct {
	uint32_t user;
	uint32_t program;
	uint32_t node_count;
	double when;
} motley_witness_t;

/* The runs with one symptom on one node since its last good run. */
typedef struct {
	motley_witness_t witnesses[MOTLEY_MOST_WITNESSES]; /* one for a user */
	uint32_t users;
	uint32_t jobs;
	double since;
	double last;
} motley_streak_t;

/* A program's last few runs. Bad ones in a row on one node count once. */
typedef struct {
	uint32_t program;
	uint32_t last_bad_place;
	float bad;
	float good;
} motley_conduct_t;

/* How common one symptom is, whatever the node. It starts zeroed. */
typedef struct {
	motley_conduct_t programs[MOTLEY_PROGRAM_SLOTS];
	double bad_share;
} motley_background_t;

void motley_background_note_good(motley_background_t *background,
				 uint32_t program);
void motley_background_note_bad(motley_background_t *background,
				uint32_t program, uint32_t place);

/* The chance that the program shows the symptom on a sound node. */
double motley_background_chance(const motley_background_t *background,
				uint32_t program);

/* False if the user's last bad run here was of the same program. */
bool motley_streak_add(motley_streak_t *streak, motley_witness_t witness);

/* Whether the streak is too unlikely for a sound node. */
bool motley_streak_convicts(const motley_streak_t *streak,
			    const motley_background_t *background);
