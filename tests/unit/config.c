#include "core/site/config.h"

#include <glib/gstdio.h>
#include <sys/stat.h>

#include "core/site/settings.h"
#include "tests/unit/unit.h"

static motley_error_t err;

static char *write_file(const char *text, gssize length)
{
	char *path = NULL;

	g_close(g_file_open_tmp("motley-XXXXXX.conf", &path, NULL), NULL);
	ck_assert(g_file_set_contents_full(path, text, length, 0, 0600, NULL));
	return path;
}

/* NULL if it is refused. */
static motley_config_t *load_bytes(const char *text, gssize length)
{
	g_autofree char *path = write_file(text, length);
	motley_config_t *config;
	motley_status_t status = motley_config_load(&config, path, &err);

	g_unlink(path);
	ck_assert_int_eq(status, config ? MOTLEY_OK : MOTLEY_INVALID);
	ck_assert(config || g_str_has_prefix(err.text, path));
	return config;
}

static motley_config_t *load(const char *text)
{
	motley_config_t *config = load_bytes(text, -1);

	ck_assert_msg(config, "%s: %s", text, err.text);
	return config;
}

static const motley_type_override_t *type_at(motley_config_t *config, guint i)
{
	ck_assert_uint_lt(i, config->type_overrides->len);
	return &g_array_index(config->type_overrides, motley_type_override_t,
			      i);
}

START_TEST(no_file_gives_the_defaults)
{
	const char *const paths[] = { NULL, "/nonexistent/motley.conf" };

	for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
		motley_config_t *config;

		ck_assert(!motley_config_load(&config, paths[i], NULL));
		ck_assert_int_eq(config->mode, MOTLEY_MODE_ON);
		ck_assert_uint_eq(config->history_runs, 200000);
		ck_assert_double_eq(config->overtake_time, 3 * 86400);
		ck_assert_uint_eq(config->type_overrides->len, 0);
		motley_config_destroy(config);
	}
}
END_TEST

START_TEST(every_spelling_means_the_same)
{
	const char *const texts[] = {
		"HistoryRuns=500\nNodeType=big Nodes=n[1-4],m\n",
		"historyruns=500 NODETYPE=big nodes=n[1-4],m",
		"\xef\xbb\xbfHistoryRuns=500\r\n\r\nNodeType=big Nodes=n[1-4],m\r\n",
		"HistoryRuns=500\rNodeType=big Nodes=n[1-4],m\r",
		"# it's \"odd\n\tHistoryRuns = 500# x\n NodeType\t= big Nodes =n[1-4],m ",
		"HistoryRuns=\"500\"\nNodeType='big' Nodes=\"n[1-4],m\"",
		"NodeType=big \\ # more\r\n Nodes=n[1-4],\\\nm\nHistoryRuns=500\\",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
		motley_config_t *config = load(texts[i]);

		ck_assert_uint_eq(config->history_runs, 500);
		ck_assert_uint_eq(config->type_overrides->len, 1);
		ck_assert_str_eq(type_at(config, 0)->name, "big");
		ck_assert_str_eq(type_at(config, 0)->nodes, "n[1-4],m");
		motley_config_destroy(config);
	}
}
END_TEST

START_TEST(node_types_keep_their_order_and_lines)
{
	motley_config_t *config = load("\nNodeType=a \\\nNodes=x\r\n"
				       "NodeType=b Nodes=y NodeType=a Nodes=z");

	ck_assert_int_eq(type_at(config, 0)->line, 2);
	ck_assert_int_eq(type_at(config, 1)->line, 4);
	ck_assert_str_eq(type_at(config, 1)->nodes, "y");
	ck_assert_str_eq(type_at(config, 2)->nodes, "z");
	motley_config_destroy(config);
}
END_TEST

START_TEST(times_are_read_as_slurm_reads_them)
{
	const struct {
		const char *text;
		double seconds;
	} cases[] = {
		{ "0", 0 },
		{ "90", 5400 },
		{ "08:09", 489 },
		{ "1:02:03", 3723 },
		{ "2-3", 183600 },
		{ "2-3:04", 183840 },
		{ "2-3:4:5", 183845 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *text =
			g_strconcat("OvertakeTime=", cases[i].text, NULL);
		motley_config_t *config = load(text);

		ck_assert_double_eq(config->overtake_time, cases[i].seconds);
		motley_config_destroy(config);
	}
}
END_TEST

START_TEST(facts_take_units_and_leave_the_rest_unset)
{
	g_autoptr(motley_config_t) config =
		load("NodeName=n[1-4] Speed=1.5 bandwidth=2.5g MTBF=365000-0\n"
		     "SwitchName=a,b Bandwidth=100Gbit/s\n"
		     "Link=s[1-2] MTBF=90 Bandwidth=500MB/s\nLink=a,b");
	const motley_fact_t *node = (void *) config->node_facts->data;
	const motley_fact_t *hub = (void *) config->switch_facts->data;
	const motley_fact_t *links = (void *) config->links->data;

	ck_assert(node->speed == 1.5 && node->bandwidth == 2.5e9 &&
		  node->mtbf == 365000.0 * 86400);
	ck_assert(hub->bandwidth == 12.5e9 && hub->mtbf == 0);
	ck_assert(links[0].bandwidth == 5e8 && links[0].mtbf == 5400);
	ck_assert(links[1].bandwidth == 0 && links[1].line == 4);
	ck_assert_str_eq(links[1].names, "a,b");
}
END_TEST

START_TEST(later_power_figures_overlay_earlier_ones)
{
	g_autoptr(motley_config_t) config =
		load("NodeName=a Frequencies=2250,2000 Watts=500 IdleWatts=90\n"
		     "NodeName=a watts=510,420.5 SleepWatts=8");
	motley_power_t power = { 0 };

	for (guint i = 0; i < config->node_facts->len; i++)
		motley_power_apply(&power, &g_array_index(config->node_facts,
							  motley_fact_t, i));
	ck_assert(power.mhz.count == 2 && power.mhz.at[1] == 2000);
	ck_assert(power.watts.count == 2 && power.watts.at[1] == 420.5);
	ck_assert(power.idle_watts == 90 && power.sleep_watts == 8);
}
END_TEST

START_TEST(a_partition_may_have_its_own_objective)
{
	g_autoptr(motley_config_t) plain = load("");
	g_autoptr(motley_config_t) config = load(
		"PartitionName=green Objective=time\n"
		"PartitionName=green Objective=Energy\nObjective=balanced");

	ck_assert(motley_config_objective(plain, "green") ==
		  MOTLEY_OBJECTIVE_TIME);
	ck_assert(motley_config_objective(config, "green") ==
		  MOTLEY_OBJECTIVE_ENERGY);
	ck_assert(motley_config_objective(config, "other") ==
		  MOTLEY_OBJECTIVE_BALANCED);
	ck_assert(motley_config_objective(config, NULL) ==
		  MOTLEY_OBJECTIVE_BALANCED);
}
END_TEST

START_TEST(mistakes_get_a_line_and_a_cause)
{
	const char *const cases[][2] = {
		{ "\nOvertakTime=1",
		  ":2: unknown key 'OvertakTime'; did you mean OvertakeTime?" },
		{ "history_runs=100", "did you mean HistoryRuns?" },
		{ "NodeType=a \\\nNode=x",
		  ":2: unknown key 'Node'; did you mean Nodes?" },
		{ "Colour=red", "'Colour'; see motley.conf(5)" },
		{ "HistoryRuns 500", ":1: expected Key=Value" },
		{ "Mode=off", "Mode takes one of on, shadow" },
		{ "NodeType=a Nodes=a[1-9999]b[1-9999]", "takes a host list" },
		{ "=5", "expected Key=Value" },
		{ "HistoryRuns=\n500", ":1: HistoryRuns= has no value" },
		{ "HistoryRuns=99", "from 100 to 2000000" },
		{ "HistoryRuns=2000001", "from 100 to 2000000" },
		{ "HistoryRuns=200,000", "not '200,000'" },
		{ "HistoryRuns=100\n\nhistoryruns=200",
		  ":3: HistoryRuns is already set on line 1" },
		{ "OvertakeTime=24h", "takes a time" },
		{ "OvertakeTime=-1", "takes a time" },
		{ "OvertakeTime=1:", "takes a time" },
		{ "OvertakeTime=1:2:3:4", "takes a time" },
		{ "OvertakeTime=366-0", "at most 365 days" },
		{ "OvertakeTime=99999999999999999999999", "at most 365 days" },
		{ "NodeType=a\nNodes=x", ":1: this line needs Nodes=" },
		{ "\nNodeType=a", ":2: this line needs Nodes=" },
		{ "Nodes=x NodeType=a", "belongs after NodeType=" },
		{ "NodeType=a/b Nodes=x", "takes a name" },
		{ "NodeType=a Nodes=x, y", "found 'y'" },
		{ "NodeType=a Nodes=\"x\n\"", ":1: the quote after Nodes=" },
		{ "NodeType=a Nodes=n[1-4", "takes a host list" },
		{ "NodeType=a Nodes=n[4-1]", "takes a host list" },
		{ "NodeType=a Nodes=n[]", "takes a host list" },
		{ "NodeType=a Nodes= HistoryRuns=500", "takes a host list" },
		{ "NodeName=a Speed=0", "Speed takes a number" },
		{ "NodeName=a Speed=1,5", "not '1,5'" },
		{ "NodeName=a Speed=nan", "Speed takes a number" },
		{ "NodeName=a Bandwidth=10Gb", "such as 100Gbit" },
		{ "NodeName=a MTBF=0", "MTBF takes a time above 0" },
		{ "NodeName=a MTBF=5y", "365-0 for a year" },
		{ "SwitchName=a Speed=2", "belongs after NodeName=" },
		{ "\nNodeName=a Frequencies=3000,2000,1000 Watts=9,8",
		  ":2: Watts has 2 figures and Frequencies 3" },
		{ "NodeName=a Watts=90,50 IdleWatts=60",
		  ":1: IdleWatts is above Watts" },
		{ "NodeName=a Frequencies=1000,2000", "Frequencies takes" },
		{ "NodeName=a Watts=90,,50", "Watts takes" },
		{ "Objective=power", "one of time, balanced, energy" },
		{ "PartitionName=p", "needs Objective=" },
		{ "Link=a,b,c", "Link takes two nodes or switches" },
		{ "\033[2J=1", "'?[2J'" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		ck_assert_msg(!load_bytes(cases[i][0], -1), "%s", cases[i][0]);
		ck_assert_msg(strstr(err.text, cases[i][1]), "%s", err.text);
	}
}
END_TEST

START_TEST(only_text_files_of_bounded_size_are_read)
{
	g_autofree char *blank = g_strnfill(1024 * 1024 + 1, ' ');
	g_autofree char *fifo = write_file("", 0);
	motley_config_t *config;

	motley_config_destroy(load(blank + 1));
	ck_assert(!load_bytes(blank, -1));
	ck_assert(strstr(err.text, "limit of 1024 KiB"));
	ck_assert(!load_bytes("\xff\xfe#\0\n\0", 6));
	ck_assert(strstr(err.text, "UTF-8"));
	ck_assert(!g_unlink(fifo) && !mkfifo(fifo, 0600));
	ck_assert_int_eq(motley_config_load(&config, fifo, &err),
			 MOTLEY_INVALID);
	g_unlink(fifo);
}
END_TEST

START_TEST(a_choice_is_one_row)
{
	static const char *const modes[] = { "off", "shadow", "on", NULL };
	const motley_key_t keys[] = {
		{ "Mode", motley_parse_choice, 0, "ON", .choices = modes },
		{ 0 },
	};
	int mode = -1;

	ck_assert(!motley_settings_fill(&mode, keys, NULL, "f", &err));
	ck_assert_int_eq(mode, 2);
	ck_assert(motley_parse_choice(&mode, "of", keys, &err));
	ck_assert_str_eq(err.text, "one of off, shadow, on");
}
END_TEST

START_TEST(random_text_is_refused_or_complete)
{
	const char *const words[] = {
		"NodeType=a ",
		"Nodes=",
		"OvertakeTime=",
		"n",
		"1",
		"[",
		"]",
		"-",
		":",
		",",
		"=",
		" ",
		"\n",
		"\r",
		"\\",
		"#",
		"\"",
		"\xff",
		"NodeType=b Nodes=m",
	};
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	guint accepted_types = 0;

	for (int round = 0; round < 3000; round++) {
		g_autoptr(GString) text = g_string_new(NULL);
		motley_config_t *config;

		for (int i = 0; i <= round % 8; i++)
			g_string_append(text, words[g_rand_int(random) %
						    G_N_ELEMENTS(words)]);
		config = load_bytes(text->str, -1);
		for (guint i = 0; config && i < config->type_overrides->len;
		     i++, accepted_types++)
			ck_assert(*type_at(config, i)->name &&
				  *type_at(config, i)->nodes);
		motley_config_destroy(config);
	}
	ck_assert_uint_gt(accepted_types, 20);
}
END_TEST

UNIT_MAIN("config", no_file_gives_the_defaults, every_spelling_means_the_same,
	  node_types_keep_their_order_and_lines,
	  times_are_read_as_slurm_reads_them,
	  facts_take_units_and_leave_the_rest_unset,
	  later_power_figures_overlay_earlier_ones,
	  a_partition_may_have_its_own_objective,
	  mistakes_get_a_line_and_a_cause,
	  only_text_files_of_bounded_size_are_read, a_choice_is_one_row,
	  random_text_is_refused_or_complete)
