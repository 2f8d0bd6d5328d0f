/* digest.h - cheap fingerprints, to notice that Slurm's records changed. */
#pragma once

#include <stdint.h>

static inline uint64_t digest_number(uint64_t digest, uint64_t number)
{
	digest = (digest ^ number) * 0x9e3779b97f4a7c15u + 1;
	return digest ^ (digest >> 29);
}

/* Accepts NULL. */
static inline uint64_t digest_text(uint64_t digest, const char *text)
{
	for (; text && *text; text++)
		digest = (digest ^ (unsigned char) *text) * 0x100000001b3u;
	return digest_number(digest, 0);
}
