// SPDX-License-Identifier: MIT
/* The snapshot file, and its memory. */
#include <kernel/cpu.h>
#include <kernel/mm.h>
#include <kernel/tracing/tracing.h>

static struct {
	void *memory;
	size_t size;
} spares[NR_CPUS];

void empty_snapshot(void)
{
	for_each_cpu(cpu)
		if (spares[cpu->id].memory)
			bs_set_snapshot(traced_cpu(cpu), spares[cpu->id].memory,
					spares[cpu->id].size);
}

static void free_spare(struct cpu *cpu)
{
	bs_set_snapshot(traced_cpu(cpu), NULL, 0);
	if (spares[cpu->id].memory)
		free_pages(spares[cpu->id].memory, spares[cpu->id].size);
	spares[cpu->id].memory = NULL;
}

int allocate_snapshot(struct bs_error *error)
{
	for_each_cpu(cpu) {
		size_t size = cpu->ring_size + PAGE_SIZE;

		if (spares[cpu->id].memory && spares[cpu->id].size == size)
			continue;
		free_spare(cpu);
		spares[cpu->id].size = size;
		spares[cpu->id].memory = alloc_pages(size);
		if (!spares[cpu->id].memory)
			return bs_fail(
				error,
				"a snapshot's %zu KiB for each CPU do not fit",
				size / KiB);
		bs_set_snapshot(traced_cpu(cpu), spares[cpu->id].memory, size);
	}
	return 0;
}

/* The words are Linux's, which scripts look for. */
static void show_snapshot(const struct file *file, struct bs_out *out)
{
	if (bs_has_snapshot()) {
		bs_show_snapshot(out);
		return;
	}
	bs_printf(
		out,
		"# tracer: %s\n#\n#\n# * Snapshot is %s *\n#\n# Snapshot commands:\n"
		"# echo 0 > snapshot : Clears and frees snapshot buffer\n"
		"# echo 1 > snapshot : Allocates snapshot buffer, if not already allocated.\n"
		"#                      Takes a snapshot of the main buffer.\n"
		"# echo 2 > snapshot : Clears snapshot buffer (but does not allocate or free)\n"
		"#                      (Doesn't have to be '2' works with any number that\n"
		"#                       is not a '0' or '1')\n",
		bs_tracer_name(), spares->memory ? "allocated" : "freed");
}

static int write_snapshot(const struct file *file, const char *text,
			  bool append, struct bs_error *error)
{
	u64 value = 2;

	if (*text && fs_parse_number(text, UINT32_MAX, &value, error))
		return -1;
	if (value == 1 && allocate_snapshot(error))
		return -1;
	if (value == 1)
		bs_take_snapshot();
	else if (value)
		empty_snapshot();
	else
		for_each_cpu(cpu)
			free_spare(cpu);
	return 0;
}
DEFINE_FILE(snapshot, TRACING, .show = show_snapshot, .write = write_snapshot);
