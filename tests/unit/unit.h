/* unit.h - the main() of a unit test program. */
#pragma once

#include <check.h>
#include <glib.h>
#include <stdlib.h>

static inline int unit_run(const char *name, const TTest *const *tests)
{
	Suite *suite = suite_create(name);
	TCase *cases = tcase_create(name);
	SRunner *runner = srunner_create(suite);
	int failed;

	/* Sanitizers on a busy machine are slow; this only catches hangs. */
	tcase_set_timeout(cases, 120);
	for (; *tests; tests++)
		tcase_add_test(cases, *tests);
	suite_add_tcase(suite, cases);
	srunner_run_all(runner, CK_ENV);
	failed = srunner_ntests_failed(runner);
	srunner_free(runner);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

#define UNIT_MAIN(name, ...)                                        \
	int main(void)                                              \
	{                                                           \
		const TTest *const tests[] = { __VA_ARGS__, NULL }; \
		return unit_run(name, tests);                       \
	}
