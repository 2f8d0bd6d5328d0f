/* key.h - 64-bit FNV-1a hashes, which stand for names inside the estimator. */
#pragma once

#include <stdint.h>

#define MOTLEY_KEY_START UINT64_C(0xcbf29ce484222325)

static inline uint64_t motley_key_add(uint64_t key, uint64_t value)
{
	return (key ^ value) * UINT64_C(0x100000001b3);
}

static inline uint64_t motley_key_of_text(const char *text)
{
	uint64_t key = MOTLEY_KEY_START;

	for (; *text; text++)
		key = motley_key_add(key, (unsigned char) *text);
	return key;
}
