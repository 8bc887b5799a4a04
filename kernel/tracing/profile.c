// SPDX-License-Identifier: MIT
/* The function profile: its parameter, its files and its memory. */
#include <boot/params.h>
#include <initcalls/initcalls.h>
#include <kernel/cpu.h>
#include <kernel/mm.h>
#include <kernel/tracing/tracing.h>

#define TABLE_SIZE (256 * KiB) /* 8,191 functions */

/* The boot CPU's is wanted before there is an allocator. */
static char first_table[TABLE_SIZE] __aligned(8) __persistent;
static unsigned int nr_tables;

/* Up to and including @last's. */
static bool give_tables(const struct cpu *last)
{
	for (; nr_tables <= last->id; nr_tables++) {
		void *table = nr_tables ? alloc_pages(TABLE_SIZE) : first_table;

		if (!table)
			return false;
		bs_set_profile_buffer(traced_cpu(&cpus[nr_tables]), table,
				      TABLE_SIZE);
	}
	return true;
}

void __init tracing_allocate_profile(struct cpu *cpu)
{
	if (bs_is_profiling() && !give_tables(cpu))
		panic("too little memory for a function profile");
}

static int __init set_function_profile(char *value)
{
	bool on = bs_is_profiling();

	param_flag(value, &on);
	give_tables(cpus);
	bs_set_profiling(on);
	return 1;
}
early_setup("function_profile", set_function_profile);

static void show_enabled(const struct file *file, struct bs_out *out)
{
	bs_printf(out, "%d\n", bs_is_profiling());
}

static int write_enabled(const struct file *file, const char *text, bool append,
			 struct bs_error *error)
{
	u64 on;

	if (fs_parse_number(text, UINT64_MAX, &on, error))
		return -1;
	if (on && !give_tables(&cpus[nr_cpus - 1]))
		return bs_fail(error, "too little memory for the tables");
	bs_set_profiling(on);
	return 0;
}
DEFINE_FILE(function_profile_enabled, TRACING, .show = show_enabled,
	    .write = write_enabled);

static void show_table(const struct file *file, struct bs_out *out)
{
	bs_show_profile(out, traced_cpu(&cpus[file->arg]));
}

static int __init trace_stat_init(void)
{
	int error = 0;

	for (unsigned int id = 0; id < nr_cpus && !error; id++) {
		char name[16];

		snprintf(name, sizeof(name), "function%u", id);
		error = fs_add(&(struct file){ TRACING "/trace_stat", name,
					       show_table, NULL, id });
	}
	return error;
}
fs_initcall(trace_stat_init);

void show_profiles(struct bs_out *out)
{
	for_each_cpu(cpu) {
		bs_printf(out, "# trace_stat/function%u\n", cpu->id);
		bs_show_profile(out, traced_cpu(cpu));
	}
}
