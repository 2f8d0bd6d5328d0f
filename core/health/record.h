/* record.h - what is known of one node's health, as the history keeps it. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The history stores these numbers. */
typedef enum {
	MOTLEY_SYMPTOM_DEATHS = 0, /* jobs die within seconds */
	MOTLEY_SYMPTOM_SLOWNESS = 1,
	MOTLEY_SYMPTOM_COUNT,
} motley_symptom_t;

/* A failure's weight fades from 1. The sums are as of the last failure. */
typedef struct {
	double last;
	double weight;
	double squares;
	uint32_t count;
} motley_failures_t;

/* It stands until a job that started after it does well. */
typedef struct {
	double since;	 /* 0 if there is none */
	double until;	 /* then the node gets another chance */
	uint32_t jobs;	 /* that showed the symptom, with no good one between */
	uint32_t users;	 /* whose jobs those were */
	uint32_t rounds; /* how often the node has been avoided */
	motley_symptom_t symptom;
} motley_verdict_t;

typedef struct {
	const char *node;
	double watched_since;
	double prior_rate;  /* per second, from motley.conf; 0 for none */
	double switch_rate; /* of the switches above it, likewise */
	motley_failures_t failures;
	motley_verdict_t verdict;
} motley_health_record_t;

/* An array of records that owns their names. */
GArray *motley_health_records_create(void);

/* The name is copied. */
void motley_health_records_add(GArray *records, motley_health_record_t record);

/* Such as "5 jobs of 2 users died within seconds". Release it with g_free(). */
char *motley_verdict_text(const motley_verdict_t *verdict);
