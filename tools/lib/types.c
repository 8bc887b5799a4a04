// SPDX-License-Identifier: MIT
#include <dwarf.h>

#include <tools/lib/code.h>
#include <tools/lib/pools.h>
#include <tools/lib/statics.h>
#include <tools/lib/types.h>
#include <trace/format/record.h>

#define NO_VALUE BS_TYPE(BS_KIND_NONE, 0, 0, 0)

struct reader {
	const struct image *image;
	const struct isa *isa;
	Dwarf_Die lines; /* the unit, or its skeleton */
	struct unit {
		Dwarf_Die die;
		const char *producer;
		bool has_types, is_lto;
	} unit, source; /* of the code, and of what it was made from */
};

/* Returns false for void. */
static bool type_of(Dwarf_Die *die, Dwarf_Die *type)
{
	Dwarf_Attribute attribute;

	return dwarf_formref_die(
		       dwarf_attr_integrate(die, DW_AT_type, &attribute),
		       type) &&
	       !dwarf_peel_type(type, type);
}

static Dwarf_Word number(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value = 0;

	dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &value);
	return value;
}

static enum bs_kind base_kind(Dwarf_Die *type)
{
	switch (number(type, DW_AT_encoding)) {
	case DW_ATE_boolean:
		return BS_KIND_BOOL;
	case DW_ATE_signed:
	case DW_ATE_signed_char:
		return BS_KIND_SIGNED;
	case DW_ATE_unsigned:
	case DW_ATE_unsigned_char:
	case DW_ATE_UTF:
		return BS_KIND_UNSIGNED;
	default:
		return BS_KIND_NONE;
	}
}

static u32 enumeration(Dwarf_Die *type)
{
	size_t count = 1;
	u32 *words = grow(NULL, 0, sizeof(u32)), index;
	Dwarf_Die child;

	for (int end = dwarf_child(type, &child); !end;
	     end = dwarf_siblingof(&child, &child)) {
		Dwarf_Attribute attribute;
		Dwarf_Word value;
		u32 row[3];

		if (dwarf_formudata(
			    dwarf_attr(&child, DW_AT_const_value, &attribute),
			    &value))
			continue;
		bs_put64(row, value);
		row[2] = intern_name(dwarf_diename(&child) ?: "");
		for (size_t i = 0; i < ARRAY_SIZE(row); i++) {
			words = grow(words, count, sizeof(u32));
			words[count++] = row[i];
		}
	}
	words[0] = count / 3;
	index = intern_types(words, count);
	free(words);
	return index;
}

/* NO_VALUE unless @die's type is one that fits a general register, or 64 bits in two. */
static u32 scalar_type(const struct image *image, Dwarf_Die *die)
{
	Dwarf_Die type, underlying;
	enum bs_kind kind;
	u32 size, order;

	if (!type_of(die, &type))
		return NO_VALUE;
	if (dwarf_tag(&type) == DW_TAG_pointer_type ||
	    dwarf_tag(&type) == DW_TAG_reference_type ||
	    dwarf_tag(&type) == DW_TAG_rvalue_reference_type)
		return BS_TYPE(BS_KIND_POINTER, image->word_size, 0, 0);

	size = dwarf_bytesize(&type);
	if (size > sizeof(u64))
		return NO_VALUE;
	order = size > image->word_size && image->big_endian ?
			BS_TYPE_HIGH_FIRST :
			0;
	if (dwarf_tag(&type) == DW_TAG_enumeration_type) {
		kind = type_of(&type, &underlying) ? base_kind(&underlying) :
						     BS_KIND_SIGNED;
		return BS_TYPE(kind | order, size, 0, enumeration(&type));
	}
	kind = dwarf_tag(&type) == DW_TAG_base_type ? base_kind(&type) :
						      BS_KIND_NONE;
	return kind == BS_KIND_NONE ? NO_VALUE :
				      BS_TYPE(kind | order, size, 0, 0);
}

/* clang's bool: a register's value, narrowed. */
static bool is_converted(const Dwarf_Op *ops, size_t count, unsigned int reg)
{
	return count == 4 && ops->atom == DW_OP_breg0 + reg && !ops->number &&
	       ops[1].atom == DW_OP_convert && ops[2].atom == DW_OP_convert;
}

/* The argument register that DWARF has @parameter in at @entry, or -1. */
static int slot_at_entry(const struct reader *reader, Dwarf_Die *parameter,
			 bool pair, Dwarf_Addr entry)
{
	const unsigned int *regs = reader->isa->arg_regs;
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	size_t count;

	if (!dwarf_attr(parameter, DW_AT_location, &attribute) ||
	    (dwarf_getlocation_addr(&attribute, entry, &ops, &count, 1) != 1 &&
	     dwarf_getlocation_addr(&attribute,
				    entry + reader->isa->undescribed_site, &ops,
				    &count, 1) != 1))
		return -1;
	/* A pair is a register, a piece, the next register and a piece. */
	for (unsigned int slot = 0; slot + pair < reader->isa->nr_arg_regs;
	     slot++)
		if ((count == (pair ? 4 : 1) &&
		     ops->atom == DW_OP_reg0 + regs[slot] &&
		     (!pair || ops[2].atom == DW_OP_reg0 + regs[slot + 1])) ||
		    (!pair && is_converted(ops, count, regs[slot])))
			return (int)slot;
	return -1;
}

/* The one operation that @die's attribute @name has at @entry, or NULL. */
static const Dwarf_Op *simple_location(Dwarf_Die *die, unsigned int name,
				       Dwarf_Addr entry)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	size_t count;

	if (!dwarf_attr(die, name, &attribute) ||
	    dwarf_getlocation_addr(&attribute, entry, &ops, &count, 1) != 1)
		return NULL;
	return count == 1 ? ops : NULL;
}

/* On i386: which word above the return address DWARF has @parameter in. Negative if none. */
static long stack_word(Dwarf_Die *function, Dwarf_Die *parameter,
		       Dwarf_Addr entry)
{
	const Dwarf_Op *op = simple_location(parameter, DW_AT_location, entry);
	const Dwarf_Op *base = simple_location(function, DW_AT_frame_base,
					       entry);
	bool from_base = op && base && op->atom == DW_OP_fbreg;

	if (from_base && base->atom == DW_OP_call_frame_cfa)
		return (long)op->number >> 2;
	/* From %ebp, once that is the frame pointer. */
	if (from_base ? base->atom == DW_OP_reg5 :
			op && op->atom == DW_OP_breg5)
		return ((long)op->number >> 2) - 2;
	return -1;
}

/*
 * At -O0, DWARF only knows where some arguments are copied to. But if a later one lies
 * where it would with all on the stack, then all are. Gives the first one's word.
 */
static long first_stack_word(const struct image *image, Dwarf_Die *function,
			     Dwarf_Addr entry)
{
	Dwarf_Die child;
	long words = 0;

	for (int end = dwarf_child(function, &child); !end;
	     end = dwarf_siblingof(&child, &child)) {
		u32 size = BS_TYPE_SIZE(scalar_type(image, &child));
		long word = stack_word(function, &child, entry);

		if (dwarf_tag(&child) != DW_TAG_formal_parameter)
			continue;
		if (!size)
			break;
		if (word >= 0)
			return word - words;
		words += DIV_ROUND_UP(size, 4);
	}
	return -1;
}

/* @next is the word that @parameter must have, if that is known. It moves on. */
static int stack_slot(const struct reader *reader, Dwarf_Die *function,
		      Dwarf_Die *parameter, Dwarf_Addr entry, long *next)
{
	u32 size = BS_TYPE_SIZE(scalar_type(reader->image, parameter));
	long word = stack_word(function, parameter, entry);

	word = word < 0 ? *next : word;
	/* Once an integer is on the stack, no register is left for another. */
	*next = word < 0 || !size ? -1 : word + DIV_ROUND_UP(size, 4);
	return *next < 0 || *next > reader->isa->nr_stack_args ?
		       -1 :
		       (int)(reader->isa->nr_arg_regs + word);
}

/* GCC does not say so. The first argument is in rcx, or has its home in the caller's frame. */
static bool is_ms_abi(const struct reader *reader, Dwarf_Die *first,
		      Dwarf_Addr entry)
{
	const Dwarf_Op *op = reader->image->machine == EM_X86_64 ?
				     simple_location(first, DW_AT_location,
						     entry) :
				     NULL;

	return op && (op->atom == DW_OP_reg2 ||
		      (op->atom == DW_OP_fbreg && !op->number));
}

/* With optimisation, clang drops a function's unused parameters under its own name. */
static bool may_drop_parameters(const struct reader *reader, Dwarf_Die *die)
{
	return strstr(reader->unit.producer, "clang") &&
	       (dwarf_hasattr(die, DW_AT_call_all_calls) ||
		dwarf_hasattr(die, DW_AT_GNU_all_call_sites));
}

/* @words has room for two more before it, which add_error_facts() completes. */
static u32 intern_signature(const struct image *image,
			    const struct function *function, u32 *words,
			    size_t count)
{
	words[-2] = 0;
	words[-1] = own_errors(image, function) | BS_RETURNS_OTHERS;
	return intern_types(words - 2, count + 2) + 2;
}

static u32 signature(const struct reader *reader, struct function *function,
		     Dwarf_Die *die, Dwarf_Addr entry, bool clone)
{
	const struct image *image = reader->image;
	u32 room[3 + 2 * BS_MAX_ARGS],
		*words = room + 2, result = scalar_type(image, die), count = 0;
	Dwarf_Die child;
	bool as_declared = !clone &&
			   !dwarf_hasattr(die, DW_AT_calling_convention) &&
			   !may_drop_parameters(reader, die);
	bool on_stack = reader->isa->nr_stack_args;
	long next_word = on_stack && as_declared ?
				 first_stack_word(image, die, entry) :
				 -1;
	/*
	 * Every other ABI passes leading scalars in its registers in order, if no
	 * hidden result pointer comes first. That also covers -O0, where DWARF
	 * only knows where they are put later.
	 */
	bool in_order = as_declared && !on_stack &&
			(result != NO_VALUE || !type_of(die, &child));
	unsigned int position = 0;

	for (int end = dwarf_child(die, &child); !end;
	     end = dwarf_siblingof(&child, &child)) {
		u32 type;
		bool pair;
		int slot;

		in_order &= dwarf_tag(&child) !=
				    DW_TAG_GNU_formal_parameter_pack &&
			    dwarf_tag(&child) != DW_TAG_unspecified_parameters;
		if (dwarf_tag(&child) != DW_TAG_formal_parameter)
			continue;
		type = scalar_type(image, &child);
		pair = BS_TYPE_SIZE(type) > image->word_size;
		if (pair && reader->isa->aligns_pairs)
			position = ALIGN(position, 2);
		in_order &= type != NO_VALUE &&
			    position + pair < reader->isa->nr_arg_regs;
		in_order &= position || !is_ms_abi(reader, &child, entry);
		slot = in_order ? (int)position :
				  slot_at_entry(reader, &child, pair, entry);
		position += in_order ? 1 + pair : 0;
		if (slot < 0 && on_stack)
			slot = stack_slot(reader, die, &child, entry,
					  &next_word);
		next_word = as_declared ? next_word : -1;
		if (slot < 0 || type == NO_VALUE || !dwarf_diename(&child) ||
		    count == BS_MAX_ARGS)
			continue;
		words[1 + 2 * count] = type | BS_TYPE(0, 0, slot, 0);
		words[2 + 2 * count++] = intern_name(dwarf_diename(&child));
	}
	function->spare_arg_regs = in_order ?
					   reader->isa->nr_arg_regs - position :
					   0;
	/* A clone has its parent's return type even where it computes no result. */
	words[0] = (clone ? NO_VALUE : result) | BS_TYPE(0, 0, count, 0);
	return intern_signature(image, function, words, 1 + 2 * count);
}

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
		function->signature = signature(
			reader, function, die,
			described_entry(reader, function),
			is_clone(function->name) ||
				number(die, DW_AT_calling_convention) ==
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
	static const struct isa unknown;
	struct reader reader = { image, isa_of(image) ?: &unknown };
	const u32 raw = BS_TYPE(BS_KIND_RAW, 0, 0, 0);
	Dwarf_CU *unit = NULL;
	Dwarf_Die die, split;
	u8 kind;

	/* Index 0 is taken first, as it also stands for "no enumeration". */
	intern_types(&raw, 1);
	for (size_t i = 0; i < image->nr_functions; i++)
		if (is_clone(image->functions[i].name))
			image->functions[i].signature = intern_signature(
				image, &image->functions[i],
				(u32[]){ 0, 0, NO_VALUE } + 2, 1);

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
