#include "core/estimate/response.h"

#include <glib.h>

#include "core/energy/power.h"

#define USUAL_SENSITIVITY 0.6F
#define PRIOR_PRECISION 8.0F
/* A little more than 1 occurs where the default frequency includes a boost. */
#define MOST_SENSITIVITY 1.5F
/* Capped, so that it can follow a program that changes. */
#define MOST_PRECISION 400.0F
#define ABSORPTION 0.2F

float motley_response_sensitivity(const motley_response_t *response)
{
	return USUAL_SENSITIVITY + response->shift;
}

void motley_response_learn(motley_response_t *response, float slowdown,
			   float error, float variance)
{
	float sensitivity = motley_response_sensitivity(response);
	float change = slowdown - 1 - response->usual_excess;
	/* Only a change of frequency tells sensitivity from size. */
	float slope = change / (float) motley_stretch(sensitivity, slowdown);

	response->precision = MIN(
		response->precision + slope * slope / variance, MOST_PRECISION);
	sensitivity += slope * error / variance /
		       (PRIOR_PRECISION + response->precision);
	response->shift =
		CLAMP(sensitivity, 0, MOST_SENSITIVITY) - USUAL_SENSITIVITY;
	response->usual_excess += ABSORPTION * change;
}
