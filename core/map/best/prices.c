/*
 * prices.c - machine prices, from the dual of the linear relaxation.
 *
 * For prices that sum to 1, the priced ready times plus each task's least
 * priced time are a lower bound. Newton's method maximises it, with the
 * minimum softened by a falling temperature.
 */
#include <math.h>
#include <string.h>

#include "core/map/best/stages.h"

#define FIRST_HEAT 0.1 /* temperatures, as a part of a task's mean cost */
#define LAST_HEAT 1e-6
#define COOLING 4
#define REACH 12 /* temperatures above the least cost; beyond, no share */
#define NEWTON_STEPS 20
#define HALVINGS 12
#define BARRIER 0.05 /* in temperatures; keeps prices positive */

/* The part of a task that one machine gets. */
typedef struct {
	uint32_t machine;
	float share;
	double cost;
} part_t;

typedef struct {
	motley_problem_t *problem;
	double temperature, effort;
	double *price;
	double *slope, *curve; /* derivatives by relative change of price */
	part_t *parts;	       /* of the tasks that are split */
	size_t *first;	       /* where each one's parts begin */
	uint32_t split;
} dual_t;

static double dot(const double *a, const double *b, uint32_t count)
{
	double sum = 0;

	for (uint32_t j = 0; j < count; j++)
		sum += a[j] * b[j];
	return sum;
}

static double least_cost(const double *row, const double *price, uint32_t count)
{
	double even = INFINITY, odd = row[count - 1] * price[count - 1];

	for (uint32_t j = 0; j + 1 < count; j += 2) {
		even = MIN(even, row[j] * price[j]);
		odd = MIN(odd, row[j + 1] * price[j + 1]);
	}
	return MIN(even, odd);
}

/* Returns how far the task's soft minimum lies under its least cost. */
static double share_task(dual_t *dual, const double *row, double least)
{
	part_t *parts = dual->parts + dual->first[dual->split];
	double cold = 1 / dual->temperature, sum = 0;
	double limit = least + REACH * dual->temperature;
	uint32_t count = 0, machines = dual->problem->machines;

	for (uint32_t j = 0; j < machines; j++) {
		double cost = row[j] * dual->price[j];

		parts[count] = (part_t){ j, 1, cost };
		count += cost <= limit;
	}
	if (count == 1) {
		dual->slope[parts->machine] += least;
		return 0;
	}
	for (part_t *p = parts; p < parts + count; p++) {
		p->share = expf((float) ((least - p->cost) * cold));
		sum += p->share;
	}
	for (part_t *p = parts; p < parts + count; p++) {
		double share = p->share / sum, paid = share * p->cost;

		p->share = (float) share;
		dual->slope[p->machine] += paid;
		dual->curve[p->machine] += paid * (p->cost - paid) * cold;
	}
	dual->first[dual->split + 1] = dual->first[dual->split] + count;
	dual->split++;
	return dual->temperature * log(sum);
}

/* The softened bound and its derivatives. Keeps the best prices seen. */
static double evaluate(dual_t *dual)
{
	motley_problem_t *problem = dual->problem;
	uint32_t machines = problem->machines;
	double barrier = BARRIER * dual->temperature, softening = 0;
	double bound = dot(dual->price, problem->ready, machines);

	dual->split = 0;
	for (uint32_t j = 0; j < machines; j++) {
		dual->slope[j] = dual->price[j] * problem->ready[j] + barrier;
		dual->curve[j] = barrier;
		softening -= barrier * log(dual->price[j]);
	}
	for (uint32_t i = 0; i < problem->tasks; i++) {
		const double *row = motley_problem_row(problem, i);
		double least = least_cost(row, dual->price, machines);

		bound += least;
		softening += share_task(dual, row, least);
	}
	dual->effort -= (double) problem->tasks * machines +
			4.0 * (double) dual->first[dual->split];
	if (bound > problem->relaxed) {
		problem->relaxed = bound;
		memcpy(problem->price, dual->price, machines * sizeof(double));
	}
	return bound - softening;
}

/* The negated Hessian times a vector. */
static void bend(double *out, dual_t *dual, const double *vector)
{
	double cold = 1 / dual->temperature;

	for (uint32_t j = 0; j < dual->problem->machines; j++)
		out[j] = BARRIER * dual->temperature * vector[j];
	for (uint32_t i = 0; i < dual->split; i++) {
		const part_t *begin = dual->parts + dual->first[i];
		const part_t *end = dual->parts + dual->first[i + 1];
		double mean = 0;

		for (const part_t *p = begin; p < end; p++)
			mean += p->share * p->cost * vector[p->machine];
		for (const part_t *p = begin; p < end; p++)
			out[p->machine] +=
				p->share * p->cost * cold *
				(p->cost * vector[p->machine] - mean);
	}
	dual->effort -= (double) dual->first[dual->split] +
			4.0 * dual->problem->machines;
}

/* Divides by the diagonal, such that the prices keep their sum. */
static double precondition(double *out, double *residual, const dual_t *dual)
{
	uint32_t machines = dual->problem->machines;
	double along = 0, norm = 0;

	for (uint32_t j = 0; j < machines; j++) {
		along += dual->price[j] * residual[j] / dual->curve[j];
		norm += dual->price[j] * dual->price[j] / dual->curve[j];
	}
	for (uint32_t j = 0; j < machines; j++) {
		residual[j] -= dual->price[j] * along / norm;
		out[j] = residual[j] / dual->curve[j];
	}
	return dot(out, residual, machines);
}

static bool may_continue(const dual_t *dual)
{
	return dual->effort > 0 && !motley_problem_done(dual->problem);
}

/* Newton's step, by conjugate gradients. Returns twice its expected gain. */
static double find_step(double *step, dual_t *dual)
{
	size_t machines = dual->problem->machines;
	g_autofree double *residual = g_new(double, 3 * machines);
	double *direction = residual + machines, *work = direction + machines;
	double error, enough;

	memcpy(residual, dual->slope, machines * sizeof(double));
	memset(step, 0, machines * sizeof(double));
	error = precondition(direction, residual, dual);
	enough = error * 1e-2;
	for (size_t k = 0; k < 2 * machines && error > enough; k++) {
		double length, previous = error;

		bend(work, dual, direction);
		length = error / dot(work, direction, machines);
		if (!(length > 0 && isfinite(length) && may_continue(dual)))
			break;
		for (size_t j = 0; j < machines; j++) {
			step[j] += length * direction[j];
			residual[j] -= length * work[j];
		}
		error = precondition(work, residual, dual);
		for (size_t j = 0; j < machines; j++)
			direction[j] =
				work[j] + direction[j] * error / previous;
	}
	return dot(step, dual->slope, machines);
}

static void normalise(double *price, uint32_t machines)
{
	double sum = 0;

	for (uint32_t j = 0; j < machines; j++)
		sum += price[j];
	for (uint32_t j = 0; j < machines; j++)
		price[j] = fmax(price[j] / sum, 1e-100);
}

static void maximise(dual_t *dual)
{
	uint32_t machines = dual->problem->machines;
	g_autofree double *step = g_new(double, machines);
	g_autofree double *from = g_new(double, machines);
	double value = evaluate(dual), length = 1;

	for (int k = 0; k < NEWTON_STEPS && may_continue(dual); k++) {
		double before = value;

		if (!(find_step(step, dual) > dual->temperature / 4))
			return;
		memcpy(from, dual->price, machines * sizeof(double));
		length = MIN(1, 4 * length);
		for (int tries = 0; tries < HALVINGS; tries++) {
			for (uint32_t j = 0; j < machines; j++)
				dual->price[j] =
					from[j] *
					CLAMP(1 + length * step[j], 0.1, 10);
			normalise(dual->price, machines);
			value = evaluate(dual);
			if (value > before || !may_continue(dual))
				break;
			length /= 3;
		}
	}
}

/* A first guess: a machine is worth the inverse of its mean time. */
static void guess_prices(double *price, const motley_problem_t *problem)
{
	g_autofree uint32_t *count = g_new0(uint32_t, problem->machines);

	for (uint32_t i = 0; i < problem->tasks; i++) {
		const double *row = motley_problem_row(problem, i);

		for (uint32_t j = 0; j < problem->machines; j++) {
			price[j] += isinf(row[j]) ? 0 : row[j];
			count[j] += !isinf(row[j]);
		}
	}
	for (uint32_t j = 0; j < problem->machines; j++)
		price[j] = (count[j] + 1) / (price[j] + problem->makespan / 8);
	normalise(price, problem->machines);
}

void motley_best_price(motley_problem_t *problem, double effort)
{
	size_t machines = problem->machines;
	g_autofree double *vectors = g_new0(double, 3 * machines);
	g_autofree part_t *parts = g_new(part_t, problem->tasks * machines);
	g_autofree size_t *first = g_new0(size_t, (size_t) problem->tasks + 1);
	dual_t dual = {
		.problem = problem,
		.effort = effort,
		.price = vectors,
		.slope = vectors + machines,
		.curve = vectors + 2 * machines,
		.parts = parts,
		.first = first,
	};
	double heat = FIRST_HEAT;

	guess_prices(dual.price, problem);
	do {
		double scale = problem->relaxed > 0
				       ? MAX(problem->relaxed, problem->bound)
				       : problem->makespan;

		dual.temperature = heat * scale / problem->tasks;
		maximise(&dual);
		/* Less the most that rounding can have added. */
		motley_problem_prove(
			problem, problem->relaxed *
					 (1 - 4e-16 * (double) (problem->tasks +
								machines)));
		heat /= COOLING;
	} while (heat > LAST_HEAT && may_continue(&dual));
}

double motley_best_cost(const motley_problem_t *problem, uint32_t task)
{
	return least_cost(motley_problem_row(problem, task), problem->price,
			  problem->machines);
}

static void choose(motley_choices_t *choices, const motley_problem_t *problem,
		   uint32_t task)
{
	const double *row = motley_problem_row(problem, task);
	double least = motley_best_cost(problem, task);
	/* Equal machines must not all lose to the same few. */
	uint32_t j = (task * 2654435761U) % problem->machines;

	choices->cost = least;
	for (uint32_t left = problem->machines; left; left--) {
		double extra;
		uint32_t k = choices->count;

		j = j + 1 < problem->machines ? j + 1 : 0;
		extra = row[j] * problem->price[j] - least;
		if (isinf(extra) ||
		    (k == MOTLEY_BEST_CHOICES && extra >= choices->extra[--k]))
			continue;
		choices->count = k + 1;
		for (; k && extra < choices->extra[k - 1]; k--) {
			choices->extra[k] = choices->extra[k - 1];
			choices->machine[k] = choices->machine[k - 1];
		}
		choices->extra[k] = extra;
		choices->machine[k] = j;
	}
}

motley_choices_t *motley_best_choices(const motley_problem_t *problem)
{
	motley_choices_t *choices = g_new0(motley_choices_t, problem->tasks);

	for (uint32_t i = 0; i < problem->tasks; i++)
		choose(&choices[i], problem, i);
	return choices;
}
