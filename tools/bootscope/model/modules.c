// SPDX-License-Identifier: MIT
/* A program's modules. Their symbols are among its own, at the offsets of their copies. */
#include <tools/bootscope/model/build.h>

void place_in_modules(struct boot *program)
{
	struct stays *stays = &program->packed.pages.stays;
	u32 base = program->image.base;

	sort_stays(stays, base);
	EACH(step, program->steps)
		step->ip = place_address(stays, step->ip + base, step->start) -
			   base;
	EACH(injection, program->injections)
		injection->ip = place_address(stays, injection->ip,
					      injection->first);
	EACH(count, program->counts)
		count->ip = place_address(stays, count->ip, BS_NOW);
	for (u32 i = 0; i < program->stack.count; i++)
		program->stack.rows[i].ip =
			place_address(stays, program->stack.rows[i].ip, BS_NOW);
	for (size_t cpu = 0; cpu < BS_MAX_CPUS; cpu++)
		EACH(row, program->cpus[cpu].backtrace)
			row->ip = place_address(stays, row->ip, BS_NOW);
}

/* How many of the symbols begin below @offset. */
static size_t count_below(const struct boot *program, u32 offset)
{
	return offset ? bs_search(program->symbols.at, program->symbols.count,
				  sizeof(struct bs_symbol), offset - 1) +
				1 :
			0;
}

/* At the module's copy, and for all time. */
static struct bs_symtab module_symtab(struct boot *program,
				      const struct stay *stay)
{
	size_t first = count_below(program, stay->copy);
	size_t end = max(first, count_below(program, stay->copy + stay->size));
	struct bs_symtab symtab = program->image;

	for (size_t i = first; i < end; i++) {
		program->module_symbols[i] = program->symbols.at[i];
		program->module_symbols[i].start -= stay->copy;
	}
	symtab.base += stay->copy;
	symtab.size = stay->size;
	symtab.symbols = program->module_symbols + first;
	symtab.nr_symbols = end - first;
	symtab.module = stay->name;
	return symtab;
}

/* A message's %pS has an address as it was recorded, so each stay is listed too. */
void list_modules(struct boot *program)
{
	const struct stays *stays = &program->packed.pages.stays;
	void *copies = NULL;

	if (!stays->count)
		return;
	program->module_symbols = calloc(program->symbols.count + 1,
					 sizeof(struct bs_symbol));
	program->image.size = stays->lowest;
	EACH(stay, *stays) {
		struct bs_symtab *symtab = APPEND(program->modules);

		*symtab = module_symtab(program, stay);
		symtab->base = stay->base;
		symtab->born = stay->born;
		symtab->died = stay->died ?: BS_NOW - 1;
		program->image.size = min(program->image.size, stay->copy);
	}
	EACH(stay, *stays)
		if (is_new(&copies, stay->copy))
			*APPEND(program->modules) = module_symtab(program,
								  stay);
	free_set(copies);
	EACH(symtab, program->modules) {
		symtab->next = program->image.next;
		program->image.next = symtab;
	}
}
