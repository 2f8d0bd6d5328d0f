/* batch.c - check a matrix, and turn parts of it into whole ticks. */
#include "core/map/batch.h"

/* Doubles hold whole numbers exactly to 9e15; the rest absorbs rounding. */
#define HORIZON_DIGITS 15
/* A time so far past the horizon means "never", and must not coarsen ticks. */
#define MAX_OUTLIER 1e4
#define MAX_SCALE_DIGITS 300
/* A time far past the horizon must stay finite, and so must sums of it. */
#define MAX_TICKS 1e290

static inline double to_ticks(double time, double scale)
{
	double ticks = time * scale;

	if (G_LIKELY(ticks >= 1 && ticks < 0x1p52))
		return ticks + 0x1p52 - 0x1p52; /* rounded */
	if (ticks < 1)
		return time > 0;
	return isinf(time) ? time : MIN(ticks, MAX_TICKS);
}

/* NAN if a time is negative or no number. Raises *most to any finite one. */
static double least_time(const double *times, uint32_t count, double *most)
{
	double least = INFINITY, high = *most;

	for (uint32_t i = 0; i < count; i++) {
		if (G_LIKELY(times[i] >= least && times[i] <= high))
			continue;
		if (!(times[i] >= 0))
			return NAN;
		least = MIN(least, times[i]);
		if (isfinite(times[i]))
			high = MAX(high, times[i]);
	}
	*most = high;
	return least;
}

/* A time past every task's own, and past any end by earliest completions. */
static motley_status_t find_horizon(double *out, const motley_matrix_t *matrix,
				    motley_error_t *err)
{
	double most = 0;

	*out = 0;
	for (uint32_t m = 0; matrix->ready && m < matrix->machines; m++) {
		if (!isfinite(matrix->ready[m]) || matrix->ready[m] < 0)
			return motley_error_set(
				err, MOTLEY_INVALID,
				"machine %u has no valid ready time", m + 1);
		*out = MAX(*out, matrix->ready[m]);
	}
	for (uint32_t t = 0; t < matrix->tasks; t++) {
		double least = least_time(motley_matrix_row(matrix, t),
					  matrix->machines, &most);

		if (!isfinite(least))
			return motley_error_set(
				err, MOTLEY_INVALID, "task %u %s", t + 1,
				isinf(least)
					? "fits on no machine"
					: "has a negative or invalid time");
		*out += least;
	}
	if (isinf(*out))
		return motley_error_set(err, MOTLEY_INVALID,
					"the times are too large to add up");
	*out = *out > 0 ? CLAMP(most, *out, *out * MAX_OUTLIER) : most;
	return MOTLEY_OK;
}

static uint32_t *count_up(uint32_t count)
{
	uint32_t *indices = g_new(uint32_t, count);

	for (uint32_t i = 0; i < count; i++)
		indices[i] = i;
	return indices;
}

motley_status_t motley_part_init(motley_part_t *out,
				 const motley_matrix_t *matrix,
				 motley_error_t *err)
{
	double horizon, digits = 0;
	motley_status_t status = find_horizon(&horizon, matrix, err);

	if (status != MOTLEY_OK)
		return status;
	if (horizon > 0)
		digits = HORIZON_DIGITS - ceil(log10(horizon));
	*out = (motley_part_t){
		.matrix = matrix,
		.scale = pow(10, MIN(digits, MAX_SCALE_DIGITS)),
		.tasks = matrix->tasks,
		.machines = matrix->machines,
		.task = count_up(matrix->tasks),
		.machine = count_up(matrix->machines),
	};
	return MOTLEY_OK;
}

void motley_part_clear(motley_part_t *part)
{
	g_free(part->task);
	g_free(part->machine);
}

static double ready_ticks(const motley_part_t *part, uint32_t machine)
{
	const double *ready = part->matrix->ready;

	return ready ? to_ticks(ready[machine], part->scale) : 0;
}

double *motley_part_finish(const motley_part_t *part, const uint32_t *machine)
{
	double *finish = g_new0(double, part->matrix->machines);

	for (uint32_t m = 0; m < part->machines; m++)
		finish[part->machine[m]] = ready_ticks(part, part->machine[m]);
	for (uint32_t i = 0; i < part->tasks; i++) {
		uint32_t t = part->task[i], m = machine[t];

		finish[m] += to_ticks(motley_matrix_row(part->matrix, t)[m],
				      part->scale);
	}
	return finish;
}

double motley_part_makespan(const motley_part_t *part, const uint32_t *machine)
{
	g_autofree double *finish = motley_part_finish(part, machine);
	double makespan = 0;

	for (uint32_t m = 0; m < part->machines; m++)
		makespan = MAX(makespan, finish[part->machine[m]]);
	return makespan;
}

void motley_batch_init(motley_batch_t *batch, const motley_part_t *part)
{
	double *cell = g_new(double, (size_t) part->tasks * part->machines);
	double scale = part->scale;

	*batch = (motley_batch_t){
		.tasks = part->tasks,
		.machines = part->machines,
		.ticks = cell,
		.ready = g_new(double, part->machines),
		.machine = g_new(uint32_t, part->tasks),
		.order = g_new(uint32_t, part->tasks),
	};
	for (uint32_t m = 0; m < part->machines; m++)
		batch->ready[m] = ready_ticks(part, part->machine[m]);
	for (uint32_t t = 0; t < part->tasks; t++) {
		const double *row =
			motley_matrix_row(part->matrix, part->task[t]);

		batch->machine[t] = MOTLEY_NO_INDEX;
		for (uint32_t m = 0; m < part->machines; m++)
			*cell++ = to_ticks(row[part->machine[m]], scale);
	}
}

void motley_batch_clear(motley_batch_t *batch)
{
	g_free(batch->ticks);
	g_free(batch->ready);
	g_free(batch->machine);
	g_free(batch->order);
}
