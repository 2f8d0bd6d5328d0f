/* draw.h - a replay's results as a page with charts. */
#pragma once

#include "driver/replay/score.h"

/* source names the history. */
bool replay_draw(const score_t *score, const char *source, const char *path,
		 motley_error_t *err);
