// SPDX-License-Identifier: MIT
/* Making a function fail: its site goes on in a stand-in, which only returns an error. */
#include <trace/features/filter/filter.h>

#define EACH_SLOT(use) use(0) use(1) use(2) use(3) use(4) use(5) use(6) use(7)
#define NR_SLOTS 8

static int results[NR_SLOTS];
static unsigned int nr_results;
static u64 injections[BS_NR_INJECTIONS][BS_INJECTION_WORDS];

/* Each has its own, as an argument is not in the same place on every machine. */
#define STAND_IN(slot)                \
	static long fail_##slot(void) \
	{                             \
		return results[slot]; \
	}
#define ADDRESS_IF(slot)                              \
	if (which == (slot))                          \
		return bs_code_address(fail_##slot) | \
		       ((unsigned long)fail_##slot & BS_MODE_BIT);

EACH_SLOT(STAND_IN)

/* 0 if there is no slot left. */
static unsigned long stand_in(int result)
{
	unsigned int which = 0;

	while (which < nr_results && results[which] != result)
		which++;
	if (which == nr_results && nr_results < NR_SLOTS)
		results[nr_results++] = result;
	EACH_SLOT(ADDRESS_IF)
	return 0;
}

static bool can_return_error(const struct bs_site_cursor *at)
{
	const struct bs_symtab *symtab = &at->image->symtab;
	u32 type = *bs_signature(symtab,
				 symtab->base + at->image->sites[at->site]);

	return BS_TYPE_KIND(type) != BS_KIND_NONE &&
	       BS_TYPE_KIND(type) != BS_KIND_BOOL &&
	       BS_TYPE_SIZE(type) <= sizeof(long);
}

const u64 *bs_injection(unsigned int index)
{
	return index < BS_NR_INJECTIONS && injections[index][BS_I_NUMBER] ?
		       injections[index] :
		       NULL;
}

/* A module that has gone may have had a function at that address. */
static bool is_row_of(const u64 *row, const struct bs_symtab *symtab, u32 ip)
{
	return row[BS_I_IP] == ip && row[BS_I_FIRST] >= symtab->born;
}

/* Not as a record, which a filter or a full ring could take. */
void bs_note_injection(struct bs_cpu *cpu, const struct bs_image *image,
		       u32 site)
{
	u32 ip = image->symtab.base + image->sites[site];
	unsigned int index = 0;
	u64 *row;

	bs_lock_shared(cpu);
	while (index < BS_NR_INJECTIONS - 1 && bs_injection(index) &&
	       !is_row_of(injections[index], &image->symtab, ip))
		index++;
	row = injections[index];
	row[BS_I_LAST] = bs_port_clock();
	if (!row[BS_I_NUMBER]) {
		row[BS_I_FIRST] = row[BS_I_LAST];
		row[BS_I_IP] = ip;
	} else if (!is_row_of(row, &image->symtab, ip)) {
		row[BS_I_IP] = BS_ANY_IP;
	}
	row[BS_I_NUMBER] = index + 1;
	bs_unlock_shared(cpu);
}

int bs_fail_function(const char *glob, const char *module, int result,
		     unsigned int nth, struct bs_error *error)
{
	struct bs_site_cursor cursor = { .module = bs_span(module ?: "") };
	bool found = false, changed = false;
	BS_FREEZE(held);

	if (!bs_plug_of(unwind))
		return bs_fail(
			error,
			"a function that is compiled with -pg cannot be made to fail");
	bs_use_sets();
	bs_state.anchor.places[BS_AT_INJECTIONS] = (unsigned long)injections;
	bs_describe_memory();
	while (bs_next_site(&cursor, bs_span(glob))) {
		found = true;
		if (!can_return_error(&cursor))
			continue;
		if (!stand_in(result) ||
		    !bs_divert(&cursor, stand_in(result), nth))
			return bs_fail(
				error,
				"there is no room for more failures: at most %d errors, and as many functions as triggers",
				NR_SLOTS);
		changed = true;
	}
	bs_follow_settings();
	if (changed)
		return 0;
	return bs_fail(
		error,
		found ? "%s returns no number or pointer that fits a register" :
			"no traceable function matches \"%s\"",
		glob);
}
