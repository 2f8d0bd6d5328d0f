/* response.h - how much a class of jobs slows down at a lower frequency. */
#pragma once

/* All zero is the prior. */
typedef struct {
	float shift;	    /* of the sensitivity, from the usual one */
	float precision;    /* gained over the prior's */
	float usual_excess; /* recent slowdowns less 1, which the class's level
			       has absorbed */
} motley_response_t;

float motley_response_sensitivity(const motley_response_t *response);

/*
 * error is by how much, in logs, a run at this slowdown outlasted what the
 * present sensitivity predicts, and variance how far chance would take it.
 */
void motley_response_learn(motley_response_t *response, float slowdown,
			   float error, float variance);
