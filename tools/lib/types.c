// SPDX-License-Identifier: MIT
#include <dwarf.h>

#include <tools/lib/code.h>
#include <tools/lib/pools.h>
#include <tools/lib/signatures.h>
#include <tools/lib/statics.h>
#include <tools/lib/types.h>

struct reader {
	const struct image *image;
	Dwarf_Die lines; /* the unit, or its skeleton */
	struct unit {
		Dwarf_Die die;
		const char *producer;
		bool has_types, is_lto;
	} unit, source; /* of the code, and of what it was made from */
};

static bool is_clone(const char *name)
{
	return strstr(name, ".isra") || strstr(name, ".constprop") ||
	       strstr(name, ".part");
}

static bool has_flag(const struct unit *unit, const char *flag)
{
	for (const char *at = unit->producer; (at = strstr(at, flag)); at++)
		if (at > unit->producer && at[-1] == ' ' &&
		    strchr(" =", at[strlen(flag)]))
			return true;
	return false;
}

static bool has_pg(const struct unit *unit)
{
	return has_flag(unit, "-p") || has_flag(unit, "-pg");
}

/* With -g1, or from the assembler, every function would seem to be void. */
static bool describes_types(Dwarf_Die *unit)
{
	Dwarf_Die child;

	for (int end = dwarf_child(unit, &child); !end;
	     end = dwarf_siblingof(&child, &child))
		if (dwarf_tag(&child) == DW_TAG_base_type ||
		    dwarf_hasattr(&child, DW_AT_prototyped) ||
		    dwarf_hasattr(&child, DW_AT_type))
			return dwarf_srclang(unit) != DW_LANG_Mips_Assembler;
	return false;
}

static void read_unit(struct unit *unit, Dwarf_Die *die)
{
	Dwarf_Attribute attribute;

	if (unit->producer && unit->die.addr == die->addr)
		return;
	unit->die = *die;
	unit->producer =
		dwarf_formstring(dwarf_attr(die, DW_AT_producer, &attribute)) ?:
			"";
	unit->is_lto = strstr(unit->producer, "GIMPLE");
	/* C++ does not say "prototyped", so a file of void functions has no sign but this. */
	unit->has_types = describes_types(die) ||
			  (strstr(unit->producer, "GNU C++") &&
			   has_flag(unit, "-g") && !has_flag(unit, "-g1"));
}

/* After LTO, the types are still in the unit that the function was written in. */
static void find_source(struct reader *reader, Dwarf_Die *die)
{
	Dwarf_Die origin = *die, unit;
	Dwarf_Attribute attribute;

	for (int i = 0;
	     i < 8 && dwarf_attr(&origin, DW_AT_abstract_origin, &attribute);
	     i++)
		dwarf_formref_die(&attribute, &origin);
	read_unit(&reader->source,
		  dwarf_diecu(&origin, &unit, NULL, NULL) ?: &reader->unit.die);
}

/* On i386, clang says where an argument is only after the call of __fentry__. */
static Dwarf_Addr described_entry(const struct reader *reader,
				  const struct function *function)
{
	if (reader->image->machine != EM_386 ||
	    !strstr(reader->unit.producer, "clang") ||
	    !has_flag(&reader->unit, "-mfentry"))
		return function->start;
	return function->start + 4 * has_landing_pad(reader->image, function) +
	       5;
}

static void describe(struct reader *reader, Dwarf_Die *die,
		     struct function *function)
{
	const struct unit *source = &reader->source;
	const char *file;

	find_source(reader, die);
	file = dwarf_diename(&reader->source.die);
	if (function->shares_name && !*function->file && file &&
	    (!dwarf_hasattr_integrate(die, DW_AT_external) ||
	     strstr(function->symbol, ".app")))
		function->file = basename(file);
	function->unit = reader->lines;
	/* clang records the flags that others have overruled too. */
	function->keeps_frame = has_flag(source, "-fno-omit-frame-pointer") &&
				!has_flag(source, "-fomit-frame-pointer") &&
				!has_flag(source, "-momit-leaf-frame-pointer");
	function->lost_hook = has_flag(source, "-flto") && has_pg(source) &&
			      !has_pg(&reader->unit);
	function->static_errors = errors_in_statics(reader->image, die);
	function->nested = dwarf_hasattr(die, DW_AT_static_link);
	function->never_returns = dwarf_hasattr_integrate(die, DW_AT_noreturn);
	function->returns_nothing = source->has_types &&
				    !dwarf_hasattr_integrate(die, DW_AT_type);
	function->debug = source->has_types ? DEBUG_TYPES : DEBUG_TERSE;
	if (source->has_types)
		function->signature = read_signature(
			reader->image, reader->unit.producer, function, die,
			described_entry(reader, function),
			is_clone(function->name) ||
				die_number(die, DW_AT_calling_convention) ==
					DW_CC_nocall);
}

/* What the linker has discarded is said to be at 0, where a function may be too. */
static bool is_entry_of(Dwarf_Die *die, const struct function *function)
{
	Dwarf_Attribute attribute;
	const char *name =
		dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute)) ?:
			dwarf_diename(die);

	return function->start ||
	       (name && !strncmp(name, function->symbol, strlen(name)) &&
		strchr(".", function->symbol[strlen(name)]));
}

static int visit_function(Dwarf_Die *die, void *arg)
{
	struct reader *reader = arg;
	Dwarf_Addr base, start, end;

	/* A function that is split in hot and cold has a range for each part. */
	for (ptrdiff_t next = 0;
	     (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;) {
		struct function *function = image_function(reader->image,
							   start);

		if (function && is_entry_of(die, function))
			describe(reader, die, function);
	}
	return DWARF_CB_OK;
}

/* For the functions that have no entry of their own. */
static void mark_unit(const struct image *image, Dwarf_Die *unit,
		      enum debug debug)
{
	const struct function *last = image->functions + image->nr_functions;
	Dwarf_Addr base, start, end;

	for (ptrdiff_t next = 0;
	     (next = dwarf_ranges(unit, next, &base, &start, &end)) > 0;)
		for (struct function *function = image_function(image, start);
		     function && start && function < last &&
		     function->start < end;
		     function++) {
			function->debug = debug;
			function->unit = *unit;
		}
}

void read_types(struct image *image)
{
	struct reader reader = { image };
	const u32 raw = BS_TYPE(BS_KIND_RAW, 0, 0, 0);
	Dwarf_CU *unit = NULL;
	Dwarf_Die die, split;
	u8 kind;

	/* Index 0 is taken first, as it also stands for "no enumeration". */
	intern_types(&raw, 1);
	for (size_t i = 0; i < image->nr_functions; i++)
		if (is_clone(image->functions[i].name))
			image->functions[i].signature =
				bare_signature(image, &image->functions[i]);

	while (!dwarf_get_units(image->dwarf, unit, &unit, NULL, &kind, &die,
				&split)) {
		if (kind == DW_UT_skeleton && !split.addr) {
			mark_unit(image, &die, DEBUG_LOST);
			continue;
		}
		reader.lines = die;
		read_unit(&reader.unit, kind == DW_UT_skeleton ? &split : &die);
		mark_unit(image, &die,
			  reader.unit.has_types || reader.unit.is_lto ?
				  DEBUG_TYPES :
				  DEBUG_TERSE);
		dwarf_getfuncs(&reader.unit.die, visit_function, &reader, 0);
	}
}
