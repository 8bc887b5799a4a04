// SPDX-License-Identifier: MIT
/* Images that come and go. The list has the program, the live ones, and then the dead by age. */
#include <trace/core/ring.h>

_Static_assert(sizeof(struct bs_module) <= BS_MODULE_SIZE,
	       "the public header promises this size");

#define next_module(image) ((struct bs_module *)bs_next_image(image))
#define for_each_module(module)                                           \
	for (struct bs_module *module = next_module(bs_images()); module; \
	     module = next_module(&module->image))

static void unlink_module(struct bs_module *module)
{
	bs_for_each_image(image)
		if (next_module(image) == module)
			image->symtab.next = module->image.symtab.next;
}

static void link_module(struct bs_module *module)
{
	struct bs_image *before = bs_images();

	while (!module->tables && next_module(before) &&
	       next_module(before)->tables)
		before = bs_next_image(before);
	module->image.symtab.next = before->symtab.next;
	before->symtab.next = &module->image.symtab;
}

static void write_notes(void)
{
	u64 *link = &bs_state.anchor.places[BS_AT_MODULES];

	for_each_module(module) {
		*link = (unsigned long)module->note;
		link = &module->note[BS_M_NEXT];
	}
	*link = 0;
	bs_describe_memory();
}

static u64 records_written(void)
{
	u64 count = 0;

	bs_for_each_cpu(cpu)
		count += bs_records_written(cpu);
	return count;
}

void bs_add_module(struct bs_module *module, const char *name,
		   const struct bs_module_tables *tables,
		   const struct bs_module_tables *copy)
{
	BS_FREEZE(held);
	struct bs_image *image = &module->image;
	struct bs_symtab *symtab = &image->symtab;
	u64 *note = module->note,
	    born = symtab->module ? symtab->born : bs_port_clock();

	unlink_module(module);
	*image = tables->image;
	image->nr_sites = *tables->nr_sites;
	image->nr_rules = *tables->nr_rules;
	image->nr_large_frames = *tables->nr_large_frames;
	image->nr_debug_functions = *tables->nr_debug_functions;
	image->nr_debug_files = *tables->nr_debug_files;
	*symtab = copy->image.symtab;
	note[BS_M_NAME] = (unsigned long)(symtab->module = name);
	note[BS_M_BASE] = symtab->base =
		image->start - (unsigned long)bs_image_start + bs_state.base;
	note[BS_M_SIZE] = symtab->size = (unsigned long)tables->end -
					 image->start;
	note[BS_M_BORN] = symtab->born = born;
	note[BS_M_DIED] = 0;
	note[BS_M_COPY] =
		(u32)(copy->image.start - (unsigned long)bs_image_start);
	note[BS_M_SYMBOLS] = (unsigned long)symtab->symbols;
	note[BS_M_NR_SYMBOLS] = symtab->nr_symbols = *tables->nr_symbols;
	note[BS_M_NAMES] = (unsigned long)symtab->names;
	note[BS_M_TYPES] = (unsigned long)symtab->types;
	module->tables = tables;
	module->records_before = records_written();
	link_module(module);
	write_notes();
	bs_follow_settings();
}

void bs_remove_module(struct bs_module *module)
{
	BS_FREEZE(held);
	struct bs_image *image = &module->image;

	unlink_module(module);
	*image = (struct bs_image){ .symtab = image->symtab,
				    .start = image->start };
	/* Its last record may be of this very tick. */
	module->note[BS_M_DIED] = image->symtab.died = bs_port_clock() + 1;
	module->tables = NULL;
	module->has_records |= records_written() != module->records_before;
	link_module(module);
	write_notes();
}

/* These have addresses, but no times to tell two modules apart by. */
bool bs_module_keeps_addresses(const struct bs_module *module)
{
	BS_HOLD(held);
	const struct bs_symtab *symtab = &module->image.symtab;
	const struct bs_backtrace *deepest = bs_state.deepest;
	bool found = bs_plug_of(put_profile) &&
		     bs_state.profile_start < symtab->died;

	if (!deepest)
		return found;
	bs_lock_shared(held.cpu);
	for (unsigned int i = 0; i < deepest->count; i++)
		found |= deepest->rows[i].ip - (u32)symtab->base < symtab->size;
	bs_unlock_shared(held.cpu);
	return found;
}

/* Every page begins with a context record, and no record is far from the last of those. */
static bool has_records_of(const struct bs_cpu *cpu,
			   const struct bs_symtab *symtab)
{
	const struct bs_ring *ring = &cpu->ring;

	return bs_records_written(cpu) > ring->consumed &&
	       ring->first_seq != ring->next_seq &&
	       bs_get64(bs_page(ring, ring->first_seq)->data +
			BS_LONG_HEADER_WORDS) < symtab->died &&
	       cpu->time_base + BIT(BS_TIME_BITS) >= symtab->born;
}

static bool is_in_trace(const struct bs_module *module)
{
	const struct bs_symtab *symtab = &module->image.symtab;
	const struct bs_boot *boot = bs_state.boot;
	bool found = false;

	bs_for_each_cpu(cpu)
		found |= module->has_records &&
			 (has_records_of(cpu, symtab) ||
			  (bs_snapshots[cpu->id] &&
			   has_records_of(bs_snapshots[cpu->id], symtab)));
	for (unsigned int i = boot ? boot->nr_steps : 0;
	     !found && i-- && boot->steps[i].start >= symtab->born;)
		found = boot->steps[i].start < symtab->died;
	return found;
}

bool bs_forget_module(struct bs_module *module)
{
	if (module->tables || is_in_trace(module) ||
	    bs_module_keeps_addresses(module))
		return false;
	BS_FREEZE(held);
	unlink_module(module);
	write_notes();
	return true;
}

unsigned long bs_code_in_module(unsigned long address)
{
	BS_HOLD(held);
	const struct bs_module_tables *tables =
		held.cpu ? bs_tables_of(bs_image_at(bs_images(), address)) :
			   NULL;

	if (tables && address >= (unsigned long)tables->descriptors &&
	    address < (unsigned long)tables->descriptors_end &&
	    !(address % sizeof(long)))
		return *(const unsigned long *)address;
	return address;
}
