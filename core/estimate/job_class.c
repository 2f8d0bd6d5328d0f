/* job_class.c - find the text that says which program a job runs. */
#include "core/estimate/job_class.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#include "core/estimate/program_name.h"

/* No more of any text is looked at. */
#define MAX_TEXT 4096

/* Names that tools give by default, and commands that only start others. */
static bool is_launcher(const char *program)
{
	static const char *const launchers[] = {
		"wrap",	       "sbatch",       "srun",	   "salloc",
		"interactive", "stdin",	       "null",	   "allocation",
		"no-shell",    "slurm_script", "bash",	   "sh",
		"zsh",	       "csh",	       "tcsh",	   "env",
		"exec",	       "time",	       "nice",	   "timeout",
		"mpirun",      "mpiexec",      "torchrun", "python",
		"perl",	       "Rscript",      "julia",	   "java",
		"singularity", "apptainer",    NULL
	};

	return g_strv_contains(launchers, program);
}

/* The program in text, or NULL if that says nothing. */
static char *telling_name(const char *text)
{
	char *program = motley_program_name(text);

	if (!*program || is_launcher(program))
		g_clear_pointer(&program, g_free);
	return program;
}

static char *from_path(const char *path)
{
	const char *slash = strrchr(path, '/');

	return telling_name(slash ? slash + 1 : path);
}

/* The first word that is no launcher, option or assignment. */
static char *from_command(const char *command)
{
	static const char *const preludes[] = { "cd",	  "module", "ml",
						"source", ".",	    "export",
						"set",	  "ulimit", "conda",
						"mkdir",  "echo",   NULL };
	g_auto(GStrv) words = g_strsplit_set(command, " \t'\"()", -1);
	char *program = NULL;

	for (char **word = words; *word && !program; word++) {
		if (g_strv_contains(preludes, *word))
			return NULL;
		if (**word != '-' && !strchr(*word, '='))
			program = from_path(*word);
	}
	return program;
}

static char *from_shell_text(const char *text)
{
	g_auto(GStrv) commands = g_strsplit_set(text, ";&|\n", -1);
	char *program = NULL;

	for (char **command = commands; *command && !program; command++)
		program = from_command(*command);
	return program;
}

/* The start of the word in line that is the given program's path, or NULL. */
static const char *find_word(const char *line, const char *program)
{
	size_t length = strlen(program);

	for (const char *at = line; length && (at = strstr(at, program)); at++)
		if (at > line && strchr(" /", at[-1]) && at[length] == ' ')
			return at;
	return NULL;
}

/*
 * Slurm joins the arguments with spaces, so an option's value looks like a
 * command. Start from --wrap or from the launcher that named the job.
 */
static char *from_submit_line(const char *submit_line, const char *name)
{
	g_autofree char *line = g_strndup(submit_line, MAX_TEXT);
	const char *start = strstr(line, " --wrap");

	if (start) {
		start += strlen(" --wrap");
		return from_shell_text(start + (*start == '='));
	}
	start = is_launcher(name) || g_str_has_prefix(name, "python")
			? find_word(line, name)
			: NULL;
	return start ? from_shell_text(start) : NULL;
}

/* Snakemake's comment is rule_NAME or group_NAME, then _wildcards_VALUES. */
static char *from_comment(const char *comment)
{
	g_autofree char *rule = g_strndup(comment, MAX_TEXT);
	char *wildcards = strstr(rule, "_wildcards_");

	if (!g_str_has_prefix(rule, "rule_") &&
	    !g_str_has_prefix(rule, "group_"))
		return NULL;
	if (wildcards)
		*wildcards = '\0';
	return motley_program_name(rule);
}

static char *from_name(const char *name)
{
	g_autofree char *task = g_strdup(name);

	/* Nextflow: nf-PROCESS_(tag). */
	if (g_str_has_prefix(task, "nf-"))
		task[strcspn(task, "(")] = '\0';
	return telling_name(task);
}

static char *find_program(const motley_job_meta_t *meta)
{
	g_autofree char *name =
		g_strndup(meta->name ? meta->name : "", MAX_TEXT);
	char *program = meta->comment ? from_comment(meta->comment) : NULL;

	if (!program)
		program = from_name(name);
	if (!program && meta->submit_line)
		program = from_submit_line(meta->submit_line, name);
	if (!program && meta->command)
		program = from_path(meta->command);
	if (!program)
		program = motley_program_name(name);
	if (*program)
		return program;
	g_free(program);
	return g_strdup("unnamed");
}

void motley_job_class_init(motley_job_class_t *out,
			   const motley_job_meta_t *meta)
{
	*out = (motley_job_class_t){
		.user = g_strdup(meta->user),
		.program = find_program(meta),
		.array_id = meta->array_id,
		.nodes = meta->nodes,
		.cpus = meta->cpus,
		.gpus = meta->gpus,
		.time_limit = meta->time_limit,
		.submit = meta->submit,
	};
}

void motley_job_class_clear(motley_job_class_t *job_class)
{
	g_clear_pointer(&job_class->user, g_free);
	g_clear_pointer(&job_class->program, g_free);
}
