/*
 * localhost.c - preloaded where the host's name does not mean 127.0.0.1.
 *
 * Slurm listens either on every address or on that of gethostname(), and has
 * no setting for a third choice.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int gethostname(char *name, size_t size)
{
	static const char localhost[] = "localhost";

	if (size < sizeof(localhost)) {
		errno = ENAMETOOLONG;
		return -1;
	}
	memcpy(name, localhost, sizeof(localhost));
	return 0;
}
