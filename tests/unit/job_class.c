/* job_class.c - which jobs count as runs of the same program. */
#include "core/estimate/job_class.h"

#include <stdbool.h>
#include <string.h>

#include "core/estimate/program_name.h"
#include "tests/unit/unit.h"

#define UUID "0b6f21ce-77d1-4c09-9a3e-5d1c40e8f2a7"

static void expect(motley_job_meta_t meta, const char *program)
{
	motley_job_class_t job_class;

	meta.user = "ada";
	motley_job_class_init(&job_class, &meta);
	ck_assert_str_eq(job_class.program, program);
	motley_job_class_clear(&job_class);
}

START_TEST(names_lose_what_changes_between_runs)
{
	static const char *const cases[][2] = {
		{ "run17", "run" },
		{ "resnet-18-b-16_3", "resnet-18-b-16" },
		{ "resnet-50-b-4096_17", "resnet-50-b-4096" },
		{ "resnet-18_003", "resnet-18" },
		{ "a3c_0", "a3c" },
		{ "sim_001_step", "sim_step" },
		{ "sim001step", "simstep" },
		{ "2026-03-14_backup", "backup" },
		{ "backup_2026-03-14T10:15:00", "backup" },
		{ "fit_20260314_101500", "fit" },
		{ "ci-9fceb02-test", "ci-test" },
		{ "align-" UUID, "align" },
		{ "defaced", "defaced" },
		{ "case12.sh", "case.sh" },
		{ "größe_4", "größe" },
		{ "nf-RNASEQ_FASTQC_(liver_rep2)", "nf-RNASEQ_FASTQC" },
		{ "snakejob.bwa_map.12.sh", "snakejob.bwa_map.sh" },
		{ "1234", "unnamed" },
		{ NULL, "unnamed" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		expect((motley_job_meta_t){ .name = cases[i][0] }, cases[i][1]);
}
END_TEST

START_TEST(the_command_speaks_where_the_name_does_not)
{
	static const char *const cases[][4] = {
		{ "wrap", NULL, "sbatch -t 5 --wrap=/opt/blast -i 3", "blast" },
		{ "wrap", NULL, "sbatch --wrap sleep 10 -p long", "sleep" },
		{ "wrap", NULL,
		  "sbatch --wrap cd /x && module load a; N=2 python3 -u fit.py",
		  "fit.py" },
		{ "python3", "/bin/python3", "srun -p gpu python3 -m lm.train",
		  "lm.train" },
		{ "bash", "/bin/bash", "srun -p gpu bash ./md_2.sh", "md.sh" },
		{ "bash", "/bin/bash", "srun --pty bash", "bash" },
		{ UUID, "/home/ada/fold.sh", "sbatch fold.sh", "fold.sh" },
		{ "42", "/home/ada/fold.sh", NULL, "fold.sh" },
		{ "interactive", NULL, "salloc -N 2", "interactive" },
		{ "mine", NULL, "sbatch -J mine --wrap=blast", "mine" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		expect((motley_job_meta_t){ .name = cases[i][0],
					    .command = cases[i][1],
					    .submit_line = cases[i][2] },
		       cases[i][3]);
}
END_TEST

START_TEST(snakemake_jobs_are_known_by_their_rule)
{
	expect((motley_job_meta_t){ .name = UUID,
				    .comment = "rule_sort_wildcards_liver_2",
				    .submit_line = "sbatch --wrap=snakemake" },
	       "rule_sort");
	expect((motley_job_meta_t){ .name = "fit", .comment = "for Monday" },
	       "fit");
}
END_TEST

static char *hostile_text(GRand *random)
{
	static const char *const pieces[] = { " --wrap", "rule_", "nf-", "bash",
					      UUID,	 " ",	  "/",	 "007",
					      "é",	 ".sh",	  "=",	 ";",
					      "\xf0\x9f" };
	GString *text = g_string_new(NULL);

	for (int n = 1 << g_rand_int_range(random, 0, 11); n > 0; n--) {
		guint32 pick = g_rand_int(random) % (2 * G_N_ELEMENTS(pieces));

		if (pick < G_N_ELEMENTS(pieces))
			g_string_append(text, pieces[pick]);
		else
			g_string_append_c(text, (char) g_rand_int(random));
	}
	return g_string_free(text, FALSE);
}

START_TEST(any_bytes_give_short_printable_text)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (int i = 0; i < 3000; i++) {
		g_autofree char *name = hostile_text(random);
		g_autofree char *other = hostile_text(random);
		motley_job_meta_t meta = { .user = "ada",
					   .name = i % 2 ? name : "bash",
					   .comment = other,
					   .command = name,
					   .submit_line = other };
		motley_job_class_t got;
		bool printable = true;

		motley_job_class_init(&got, &meta);
		ck_assert(g_utf8_validate(got.program, -1, NULL));
		ck_assert_uint_gt(strlen(got.program), 0);
		ck_assert_uint_le(strlen(got.program),
				  MOTLEY_PROGRAM_MAX_BYTES);
		for (const char *c = got.program; *c; c = g_utf8_next_char(c))
			printable &= g_unichar_isprint(g_utf8_get_char(c));
		ck_assert(printable);
		motley_job_class_clear(&got);
	}
}
END_TEST

UNIT_MAIN("job_class", names_lose_what_changes_between_runs,
	  the_command_speaks_where_the_name_does_not,
	  snakemake_jobs_are_known_by_their_rule,
	  any_bytes_give_short_printable_text)
