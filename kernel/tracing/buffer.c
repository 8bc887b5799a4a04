// SPDX-License-Identifier: MIT
/* Memory for the rings. */
#include <boot/boot_info.h>
#include <boot/params.h>
#include <kernel/mm.h>
#include <kernel/tracing/tracing.h>

#define DEFAULT_SIZE (4 * MiB)

/* The boot CPU's ring until there is an allocator. */
static char early_buffer[512 * KiB] __aligned(PAGE_SIZE) __persistent;
static u64 requested_size __initdata;
static const char *requested_text __initdata;
static size_t buffer_size;

static __always_inline size_t whole_pages(u64 bytes)
{
	return ALIGN(max(bytes, (u64)BS_MIN_BUFFER_SIZE), PAGE_SIZE);
}

static int __init set_buffer_size(char *value)
{
	if (!parse_size(value, &requested_size) || !requested_size ||
	    requested_size > INT64_MAX) {
		requested_size = 0;
		return param_warn(
			"it takes a size in bytes, such as 65536, 512K or 16M");
	}
	requested_text = value;
	if (requested_size <= sizeof(early_buffer) - PAGE_SIZE)
		bs_set_buffer(traced_cpu(cpus), early_buffer,
			      whole_pages(requested_size));
	return 1;
}
early_setup("trace_buf_size=", set_buffer_size);

static void use_buffer(struct cpu *cpu, void *memory, size_t size)
{
	bs_set_buffer(traced_cpu(cpu), memory, size);
	if (cpu->ring)
		free_pages(cpu->ring, cpu->ring_size);
	cpu->ring = memory;
	cpu->ring_size = size;
}

void __init tracing_early_init(void)
{
	trace_dump = DUMP_TEXT;
	add_actions();
	use_buffer(cpus, early_buffer, sizeof(early_buffer));
}

/*
 * Firmware works at the top of memory, and loaders from 64 MiB up. And the next
 * boot reads a persistent ring before it has mapped more than its own GiB.
 */
static void *alloc_ring(size_t size)
{
	unsigned long image = (unsigned long)boot_stack_end;

	if (!trace_persists)
		return alloc_pages(size);
	return alloc_pages_below(size, PAGE_SIZE, image + 56 * MiB) ?:
		       alloc_pages_below(size, PAGE_SIZE, ALIGN(image, GiB));
}

static size_t __init choose_size(void)
{
	size_t share = ALIGN_DOWN(free_memory() / boot_info.nr_cpus, PAGE_SIZE);
	size_t fallback = whole_pages(min(share / 4, DEFAULT_SIZE));

	/* The rest of the kernel needs a little too. */
	if (requested_size > share - share / 8) {
		pr_warn("warning: \"trace_buf_size=%s\" does not fit: %zu KiB are free for each CPU; using %zu KiB\n",
			requested_text, share / KiB, fallback / KiB);
		return fallback;
	}
	return requested_size ? whole_pages(requested_size) : fallback;
}

void __init tracing_allocate_buffer(struct cpu *cpu)
{
	size_t size = buffer_size = buffer_size ?: choose_size();
	void *memory;

	while (!(memory = alloc_ring(size)) && size > BS_MIN_BUFFER_SIZE)
		size = whole_pages(size / 2);
	if (!memory)
		panic("too little memory for a trace buffer");
	if (size < buffer_size)
		pr_warn("warning: \"trace_buf_size=%zu\" does not fit in one piece; CPU %u has %zu KiB\n",
			buffer_size, cpu->id, size / KiB);
	use_buffer(cpu, memory, size);
}

static void show_size(const struct file *file, struct bs_out *out)
{
	bs_printf(out, "%zu\n", buffer_size / KiB);
}

static int write_size(const struct file *file, const char *text, bool append,
		      struct bs_error *error)
{
	void *memory[NR_CPUS];
	unsigned int got = 0;
	size_t size;
	u64 kib;

	if (fs_parse_number(text, SIZE_MAX / 2 / KiB, &kib, error))
		return -1;
	if (!kib)
		return bs_fail(error, "a buffer cannot be empty");
	size = whole_pages(kib * KiB);

	while (got < nr_cpus && (memory[got] = alloc_ring(size)))
		got++;
	if (got < nr_cpus) {
		while (got)
			free_pages(memory[--got], size);
		return bs_fail(
			error,
			"%llu KiB for each CPU does not fit: %zu KiB are free",
			kib, free_memory() / KiB);
	}
	while (got--)
		use_buffer(&cpus[got], memory[got], size);
	buffer_size = size;
	return 0;
}
DEFINE_FILE(buffer_size_kb, TRACING, .show = show_size, .write = write_size);
