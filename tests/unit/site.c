#include "driver/cluster/site.h"

#include <glib/gstdio.h>
#include <math.h>

#include "driver/cluster/host_list.h"
#include "tests/unit/unit.h"

static motley_error_t err;

/* Read a folder of files: slurm.conf's text, then names and texts. */
#define READ(...) \
	read_files((const char *[]){ "slurm.conf", __VA_ARGS__, NULL })

static site_t *read_files(const char *const *files)
{
	g_autofree char *folder = g_dir_make_tmp("motley-XXXXXX", NULL);
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	site_t *site;

	for (; *files; files += 2) {
		char *path = g_build_filename(folder, files[0], NULL);

		ck_assert(g_file_set_contents_full(path, files[1], -1, 0, 0600,
						   NULL));
		g_ptr_array_add(paths, path);
	}
	*err.text = '\0';
	site = site_read(paths->pdata[0], &err);
	for (guint i = 0; i < paths->len; i++)
		g_unlink(paths->pdata[i]);
	g_rmdir(folder);
	return site;
}

static const motley_node_t *node_named(const site_t *site, const char *name)
{
	guint found;

	ck_assert_msg(site, "%s", err.text);
	found = GPOINTER_TO_UINT(g_hash_table_lookup(site->index, name));
	ck_assert_msg(found, "no node %s", name);
	return &site->cluster.nodes[found - 1];
}

static const char *key_of(const site_t *site, const char *name)
{
	uint32_t type = node_named(site, name)->type;

	return site->cluster.type_keys[type];
}

static void assert_members(const site_t *site, const GArray *nodes,
			   const char *expected)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autofree char *list = NULL;

	for (guint i = 0; i < nodes->len; i++)
		g_ptr_array_add(
			names,
			site->names->pdata[g_array_index(nodes, uint32_t, i)]);
	list = host_list_fold((const char *const *) names->pdata, names->len);
	ck_assert_str_eq(list, expected);
}

START_TEST(host_lists_expand_and_fold)
{
	const char *const cases[][3] = {
		{ "n[08-10,3],gpu1", "n08 n09 n10 n3 gpu1", "n[08-10,3],gpu1" },
		{ "r[1-2]n[1-2]", "r1n1 r1n2 r2n1 r2n2", "r1n[1-2],r2n[1-2]" },
		{ "b,,a c", "b a c", "b,a,c" },
		{ "1,2", "1 2", "[1-2]" },
		{ "", "", "" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_auto(GStrv) names = host_list_expand(cases[i][0], &err);
		g_autofree char *joined = g_strjoinv(" ", names);
		g_autofree char *folded = host_list_fold(
			(const char *const *) names, g_strv_length(names));

		ck_assert_str_eq(joined, cases[i][1]);
		ck_assert_str_eq(folded, cases[i][2]);
	}
}
END_TEST

START_TEST(folding_loses_no_name)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (int round = 0; round < 500; round++) {
		g_auto(GStrv) names = g_new0(char *, 13);
		g_autofree char *folded = NULL;
		g_auto(GStrv) again = NULL;

		for (int i = 0; i <= round % 12; i++)
			names[i] = g_strdup_printf(
				"%c%0*d", g_rand_int_range(random, 'a', 'c'),
				g_rand_int_range(random, 1, 3),
				g_rand_int_range(random, 7, 13));
		folded = host_list_fold((const char *const *) names,
					g_strv_length(names));
		again = host_list_expand(folded, &err);
		ck_assert_msg(g_strv_equal((const char *const *) names,
					   (const char *const *) again),
			      "%s", folded);
	}
}
END_TEST

START_TEST(missing_figures_are_derived)
{
	const struct {
		const char *line, *key;
		int cpus, unit;
	} cases[] = {
		{ "", "1x1x1", 1, 1 },
		{ "Procs=12", "12x1x1", 12, 1 },
		{ "CPUs=16 ThreadsPerCore=2", "8x1x2", 16, 2 },
		{ "CPUs=10 CoresPerSocket=4", "1x4x1", 4, 1 },
		{ "CPUs=8 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2", "2x4x2",
		  8, 1 },
		{ "Boards=2 SocketsPerBoard=2 Sockets=9 CoresPerSocket=3",
		  "4x3x1", 12, 1 },
		{ "CoresPerSocket=4 ThreadsPerCore=2 CoreSpecCount=1", "1x4x2",
		  6, 2 },
		{ "CoresPerSocket=4 ThreadsPerCore=2 CPUSpecList=0-2", "1x4x2",
		  4, 2 },
		{ "Feature=b,a Gres=gpu:k80:2", "a+b/1x1x1/gpu:k80:2", 1, 1 },
		{ "Gres=gpu:2,nic:1\nGresTypes=nic", "1x1x1/nic:1", 1, 1 },
		{ "Gres=gpu:2\nSlurmctldHost=x", "1x1x1", 1, 1 },
		{ "Sockets=2 CoresPerSocket=3\nSelectTypeParameters=CR_Socket",
		  "2x3x1", 6, 3 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *text =
			g_strconcat("NodeName=n ", cases[i].line, NULL);
		g_autoptr(site_t) site = READ(text);

		ck_assert_str_eq(key_of(site, "n"), cases[i].key);
		ck_assert_int_eq(node_named(site, "n")->capacity.cpus,
				 cases[i].cpus);
		ck_assert_int_eq(node_named(site, "n")->cpu_unit,
				 cases[i].unit);
	}
}
END_TEST

START_TEST(nodes_come_from_every_file)
{
	g_autoptr(site_t) site = READ(
		"ClusterName=Toy\r\nFastSchedule=1\r\nProlog=\r\n"
		"StateSaveLocation = /var/a\\#b # comment\r\n"
		"SelectTypeParameters=CR_Core_Memory\r\n"
		"NodeName=DEFAULT CPUs=4 RealMemory=2k Features=old\r\n"
		"include /nonexistent/slurm/%c.conf\r\n"
		"NodeName=c Weight=7 MemSpecLimit=48 State=CLOUD",
		"toy.conf", "nodename=default weight=3\nInclude more", "more",
		"NodeName=a[1-2] Feature=new \\\n Gres=gpu:x:1,gpu:y:2\n"
		"NodeName=b[1-2]\nNodeName=later State=FUTURE",
		"gres.conf",
		"NodeName=a1,b1 Name=gpu File=/dev/nvidia[0-3]\n"
		"Name=gpu NodeName=b1 Count=2\nNodeName=c Name=mps Count=100",
		"motley.conf", "NodeType=odd Nodes=b2");

	ck_assert_str_eq(key_of(site, "a2"), "new/4x1x1/gpu:x:1+gpu:y:2");
	ck_assert_str_eq(key_of(site, "b2"), "odd");
	ck_assert_str_eq(key_of(site, "b1"), key_of(site, "c"));
	ck_assert_str_eq(site->labels->pdata[0], "new");
	ck_assert_uint_eq(site->cluster.node_count, 5);
	ck_assert_int_eq(node_named(site, "a1")->capacity.gpus, 3);
	ck_assert_int_eq(node_named(site, "b1")->capacity.gpus, 6);
	ck_assert_int_eq(node_named(site, "c")->capacity.gpus, 0);
	ck_assert_int_eq(node_named(site, "c")->capacity.memory, 2000);
	ck_assert_uint_eq(node_named(site, "b1")->weight, 3);
	ck_assert_uint_eq(node_named(site, "c")->weight, 7);
	ck_assert(node_named(site, "c")->asleep && site->counts_memory);
	ck_assert_str_eq(site->state_save_location, "/var/a#b");
	ck_assert_uint_eq(site->partitions->len, 1);
}
END_TEST

START_TEST(partitions_and_switches_hold_their_nodes)
{
	g_autoptr(site_t) site = READ(
		"PartitionName=DEFAULT MaxTime=1-0 Default=YES\n"
		"PartitionName=p Nodes=ALL DefaultTime=1:30 PriorityTier=5\n"
		"PartitionName=q Nodes=n4,set,f MaxTime=UNLIMITED OverSubscribe=exclusive\n"
		"NodeSet=set Feature=x Nodes=n4\nNodeName=f State=FUTURE\n"
		"NodeName=n[1-2] Features=y,x\nNodeName=n[3-4]",
		"topology.conf",
		"SwitchName=top Switches=s[1-2]\n"
		"SwitchName=s1 Nodes=n[1-3] LinkSpeed=100\n"
		"SwitchName=s2 Nodes=n[4-9]");
	const site_partition_t *p;
	const site_switch_t *s;

	ck_assert_msg(site, "%s", err.text);
	p = (void *) site->partitions->data;
	s = (void *) site->switches->data;
	assert_members(site, p[0].nodes, "n[1-4]");
	assert_members(site, p[1].nodes, "n[1-2,4]");
	ck_assert(p[0].max_time == 86400 && p[0].default_time == 120);
	ck_assert(isinf(p[1].max_time) && isnan(p[1].default_time));
	ck_assert(p[0].tier == 5 && !p[0].is_default && !p[0].whole_nodes);
	ck_assert(p[1].tier == 1 && p[1].is_default && p[1].whole_nodes);
	ck_assert_uint_eq(s[0].switches->len, 2);
	ck_assert_double_eq(s[1].link_speed, 100);
	assert_members(site, s[2].nodes, "n4");
}
END_TEST

START_TEST(mistakes_get_a_file_a_line_and_a_cause)
{
	const char *const cases[][3] = {
		{ "ClusterName=x", "", "slurm.conf: no NodeName=" },
		{ "\nNodeName=n CPUs=four", "",
		  "slurm.conf:2: CPUs=four is not a whole" },
		{ "NodName=n CPUs=2", "", ":1: CPUs= does not belong" },
		{ "NodeName=n CUPs=2", "", ":1: a node has no 'CUPs'" },
		{ "NodeName=n RealMemory=64G", "", ":1: RealMemory=64G" },
		{ "NodeName=n Sockets=300 CoresPerSocket=300", "",
		  "at most 65535 CPUs" },
		{ "NodeName=n[1-2]\nNodeName=n2", "",
		  ":2: node n2 is described twice" },
		{ "NodeName=n[2-1]", "", "not a host list" },
		{ "NodeName=a[1-9999]b[1-9999]", "",
		  "more than 1000000 names" },
		{ "NodeName=n big", "", ":1: expected Key=Value, found 'big'" },
		{ "Include slurm.conf", "",
		  ":1: Include slurm.conf: the included files form a loop" },
		{ "Include /nonexistent/x", "", "copy it beside" },
		{ "NodeName=n\nPartitionName=p Nodes=m", "",
		  ":2: no NodeName= line describes m" },
		{ "NodeName=n\nPartitionName=p MaxTime=2h", "",
		  ":2: MaxTime takes a time" },
		{ "NodeName=n", "SwitchName=a Switches=b",
		  "topology.conf:1: no SwitchName= line describes b" },
		{ "NodeName=n",
		  "SwitchName=a Switches=b\nSwitchName=b Switches=a",
		  "form a loop" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		ck_assert(!READ(cases[i][0], "topology.conf", cases[i][1]));
		ck_assert_msg(strstr(err.text, cases[i][2]), "%s", err.text);
	}
}
END_TEST

START_TEST(the_first_node_with_figures_speaks_for_its_type)
{
	const char *nodes =
		"NodeName=a[1-3] Sockets=2 CoresPerSocket=4\nNodeName=b";
	g_autoptr(site_t) none =
		READ(nodes, "motley.conf", "NodeName=b Speed=2");
	const char *facts =
		"NodeName=a3 Watts=900 SleepWatts=9\n"
		"NodeName=a[2-3] Frequencies=3000,2000\n"
		"NodeName=a2 Watts=300,200\nNodeName=a3 IdleWatts=50";
	g_autoptr(site_t) site = READ(nodes, "motley.conf", facts);
	const motley_power_t *a = &site->power[node_named(site, "a1")->type];
	const site_layout_t *layouts = (void *) site->layouts->data;

	ck_assert_ptr_null(none->power);
	ck_assert(a->mhz.count == 2 && a->watts.at[0] == 300);
	ck_assert(a->idle_watts == 0 && a->sleep_watts == 0);
	ck_assert(!site->power[node_named(site, "b")->type].watts.count);
	ck_assert(layouts[2].sockets == 2 && layouts[2].cores_per_socket == 4);
	ck_assert(!READ(nodes, "motley.conf",
			"NodeName=b IdleWatts=99\nNodeName=b Watts=50"));
	ck_assert_msg(strstr(err.text, "motley.conf:2: IdleWatts is above"),
		      "%s", err.text);
	ck_assert(!READ(nodes, "motley.conf", "NodeName=b Watts=50,40"));
	ck_assert_msg(strstr(err.text, "Frequencies 0"), "%s", err.text);
}
END_TEST

START_TEST(a_plain_site_has_one_type_and_partition)
{
	const char *const names[] = { "n1", "n2" };
	g_autoptr(site_t) site =
		site_create_plain(names, 2, (motley_resources_t){ .cpus = 8 });

	ck_assert_str_eq(key_of(site, "n2"), "8x1x1");
	assert_members(
		site,
		g_array_index(site->partitions, site_partition_t, 0).nodes,
		"n[1-2]");
}
END_TEST

START_TEST(real_sites_are_read)
{
	const struct {
		const char *name;
		uint32_t nodes, partitions, switches;
	} sites[] = {
		{ "epcc-cirrus", 407, 11, 0 }, { "nstda-tara-test", 10, 5, 5 },
		{ "ub-medium", 217, 2, 4 },    { "ub-micro", 10, 2, 4 },
		{ "unsw-abacus", 13, 4, 5 },
	};
	const char *data = g_getenv("MOTLEY_DATA");

	for (size_t i = 0; i < G_N_ELEMENTS(sites); i++) {
		g_autofree char *path =
			g_build_filename(data ? data : "", "conf",
					 sites[i].name, "slurm.conf", NULL);
		g_autoptr(site_t) site = NULL;

		if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
			g_printerr("skipped: no %s in MOTLEY_DATA\n", path);
			continue;
		}
		site = site_read(path, &err);
		ck_assert_msg(site, "%s", err.text);
		ck_assert_uint_eq(site->cluster.node_count, sites[i].nodes);
		ck_assert_uint_eq(site->partitions->len, sites[i].partitions);
		ck_assert_uint_eq(site->switches->len, sites[i].switches);
	}
}
END_TEST

UNIT_MAIN("site", host_lists_expand_and_fold, folding_loses_no_name,
	  the_first_node_with_figures_speaks_for_its_type,
	  missing_figures_are_derived, nodes_come_from_every_file,
	  partitions_and_switches_hold_their_nodes,
	  mistakes_get_a_file_a_line_and_a_cause,
	  a_plain_site_has_one_type_and_partition, real_sites_are_read)
