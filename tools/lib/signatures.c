// SPDX-License-Identifier: MIT
#include <dwarf.h>

#include <tools/lib/code.h>
#include <tools/lib/pools.h>
#include <tools/lib/signatures.h>
#include <trace/format/record.h>

#define NO_VALUE BS_TYPE(BS_KIND_NONE, 0, 0, 0)

struct reader {
	const struct image *image;
	const struct isa *isa;
	const char *producer;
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

Dwarf_Word die_number(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word value = 0;

	dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &value);
	return value;
}

static enum bs_kind base_kind(Dwarf_Die *type)
{
	switch (die_number(type, DW_AT_encoding)) {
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
	/* Past a type's room for it, its values are shown as numbers. */
	return index <= BS_TYPE_ENUM(~0U) ? index : 0;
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
	return strstr(reader->producer, "clang") &&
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

u32 read_signature(const struct image *image, const char *producer,
		   struct function *function, Dwarf_Die *die, Dwarf_Addr entry,
		   bool clone)
{
	static const struct isa unknown;
	const struct reader reader = { image, isa_of(image) ?: &unknown,
				       producer };

	return signature(&reader, function, die, entry, clone);
}

u32 bare_signature(const struct image *image, const struct function *function)
{
	return intern_signature(image, function, (u32[]){ 0, 0, NO_VALUE } + 2,
				1);
}
