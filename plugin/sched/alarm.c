#include "plugin/sched/alarm.h"

void alarm_init(alarm_t *alarm)
{
	g_mutex_init(&alarm->mutex);
	g_cond_init(&alarm->rung);
	alarm->causes = 0;
}

void alarm_clear(alarm_t *alarm)
{
	g_mutex_clear(&alarm->mutex);
	g_cond_clear(&alarm->rung);
}

void alarm_ring(alarm_t *alarm, alarm_cause_t cause)
{
	g_mutex_lock(&alarm->mutex);
	if (!(alarm->causes & cause))
		g_cond_signal(&alarm->rung);
	alarm->causes |= cause;
	g_mutex_unlock(&alarm->mutex);
}

unsigned alarm_wait(alarm_t *alarm, unsigned wanted, double seconds)
{
	gint64 end =
		g_get_monotonic_time() + (gint64) (seconds * G_USEC_PER_SEC);
	unsigned causes;

	g_mutex_lock(&alarm->mutex);
	while (!(alarm->causes & wanted) &&
	       g_cond_wait_until(&alarm->rung, &alarm->mutex, end))
		;
	causes = alarm->causes & wanted;
	/* Stopping is for good. */
	alarm->causes &= ~causes | ALARM_STOP;
	g_mutex_unlock(&alarm->mutex);
	return causes;
}
