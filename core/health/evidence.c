#include "core/health/evidence.h"

#include <math.h>

#define PROGRAM_MEMORY 0.8F
#define CLUSTER_MEMORY 0.99
/* Anyone may have just broken a program that used to work. */
#define LEAST_CHANCE 0.04
/* Just enough for two users whose programs work, on a quiet cluster. */
#define CONVICTING_CHANCE 0.004
#define LEAST_JOBS 4
#define STALE_SECONDS 86400.0

static motley_conduct_t *age(motley_background_t *background, uint32_t program)
{
	motley_conduct_t *conduct =
		&background->programs[program % MOTLEY_PROGRAM_SLOTS];

	if (conduct->program != program)
		*conduct = (motley_conduct_t){ .program = program };
	conduct->bad *= PROGRAM_MEMORY;
	conduct->good *= PROGRAM_MEMORY;
	background->bad_share *= CLUSTER_MEMORY;
	return conduct;
}

void motley_background_note_good(motley_background_t *background,
				 uint32_t program)
{
	age(background, program)->good++;
}

void motley_background_note_bad(motley_background_t *background,
				uint32_t program, uint32_t place)
{
	motley_conduct_t *conduct =
		&background->programs[program % MOTLEY_PROGRAM_SLOTS];

	if (conduct->program == program && conduct->last_bad_place == place)
		return;
	age(background, program)->bad++;
	conduct->last_bad_place = place;
	background->bad_share += 1 - CLUSTER_MEMORY;
}

double motley_background_chance(const motley_background_t *background,
				uint32_t program)
{
	const motley_conduct_t *conduct =
		&background->programs[program % MOTLEY_PROGRAM_SLOTS];
	double bad = 0, good = 0;

	if (conduct->program == program) {
		/* One of the bad runs is the one in question. */
		bad = fmax(conduct->bad - 1, 0);
		good = conduct->good;
	}
	return fmax((bad + background->bad_share) / (bad + good + 1),
		    fmax(LEAST_CHANCE, background->bad_share / 2));
}

/* The user's own, a free one, or else the oldest. */
static motley_witness_t *seat_for(motley_streak_t *streak, uint32_t user)
{
	motley_witness_t *oldest = streak->witnesses;

	for (uint32_t i = 0; i < streak->users; i++) {
		if (streak->witnesses[i].user == user)
			return &streak->witnesses[i];
		if (streak->witnesses[i].when < oldest->when)
			oldest = &streak->witnesses[i];
	}
	return streak->users < MOTLEY_MOST_WITNESSES
		       ? &streak->witnesses[streak->users++]
		       : oldest;
}

bool motley_streak_add(motley_streak_t *streak, motley_witness_t witness)
{
	motley_witness_t *seat;
	bool is_new;

	if (!streak->jobs || witness.when > streak->last + STALE_SECONDS)
		*streak = (motley_streak_t){ .since = witness.when };
	seat = seat_for(streak, witness.user);
	is_new = seat->program != witness.program;
	*seat = witness;
	streak->jobs++;
	streak->last = witness.when;
	return is_new;
}

bool motley_streak_convicts(const motley_streak_t *streak,
			    const motley_background_t *background)
{
	double chance = 1;

	/* One user's runs are not independent, so each user counts once. */
	for (uint32_t i = 0; i < streak->users; i++) {
		const motley_witness_t *witness = &streak->witnesses[i];

		if (witness->when + STALE_SECONDS >= streak->last)
			chance *= pow(motley_background_chance(
					      background, witness->program),
				      1.0 / witness->node_count);
	}
	return streak->jobs >= LEAST_JOBS && chance <= CONVICTING_CHANCE;
}
