/* samples.c - random factors on every time, in blocks as wide as a vector. */
#include "core/energy/offline/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NO_VARIATION 1e-6

motley_row_t *motley_rows_create(size_t count)
{
	size_t bytes = count * sizeof(motley_row_t);
	motley_row_t *rows = aligned_alloc(sizeof(motley_row_t), bytes);

	if (!rows)
		abort(); /* as g_malloc() does */
	return memset(rows, 0, bytes);
}

/* Never 0, so that it has a logarithm. */
static float uniform(GRand *random)
{
	return (g_rand_int(random) + 0.5) / 0x1p32;
}

/* Marsaglia and Tsang's method, with their squeeze. */
double motley_gamma_factor(GRand *random, double variation)
{
	double shape, centre, cube, x;

	if (variation < NO_VARIATION)
		return 1;
	shape = 1 / (variation * variation);
	centre = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
	for (bool accepted = false; !accepted;) {
		double u = uniform(random), root;

		x = sqrtf(-2 * logf(uniform(random)));
		x *= cosf(2 * G_PI * uniform(random));
		root = 1 + x / sqrt(9 * centre);
		cube = root * root * root;
		accepted =
			root > 0 &&
			(u < 1 - 0.0331 * x * x * x * x ||
			 log(u) < x * x / 2 + centre * (1 - cube + log(cube)));
	}
	if (shape < 1)
		cube *= pow(uniform(random), 1 / shape);
	return centre * cube / shape;
}

static double variation_of(const motley_energy_model_t *model, size_t row)
{
	if (row < model->tasks)
		return model->problem.run_variation;
	if (row < model->tasks + model->edges)
		return model->problem.transfer_variation;
	return model->problem.delay ? model->problem.delay_variation : 0;
}

void motley_block_draw(motley_row_t *block, const motley_energy_model_t *model,
		       GRand *random)
{
	for (size_t row = 0; row < motley_block_rows(model); row++) {
		double variation = random ? variation_of(model, row) : 0;

		for (int i = 0; i < MOTLEY_BLOCK; i++)
			block[row].at[i] =
				motley_gamma_factor(random, variation);
	}
}

uint32_t motley_blocks_for(const motley_energy_model_t *model, uint32_t samples)
{
	for (size_t row = 0; row < motley_block_rows(model); row++)
		if (variation_of(model, row) >= NO_VARIATION)
			return (samples + MOTLEY_BLOCK - 1) / MOTLEY_BLOCK;
	return 1;
}
