// SPDX-License-Identifier: MIT
/* Names and types, in the tables that the guest itself reads a trace with. */
#include <search.h>

#include <tools/bootscope/model/build.h>

/* Their results are orders, whatever the sign. */
#define COMPARISONS \
	"*str*cmp *mem*cmp bcmp cmp cmp_* *_cmp compare compare_* *_compare"

/* Theirs are lengths, and no status. */
#define LENGTHS "*printf *printk str*len str?cpy strlcat str*spn"

u32 add_name(struct boot *boot, const char *name)
{
	size_t at = boot->names.count;

	RESIZE(boot->names, at + strlen(name) + 1);
	bs_make_printable(strcpy(boot->names.at + at, name));
	return at;
}

static u32 checked_type(u64 type, u32 slot)
{
	return BS_TYPE(BS_TYPE_KIND(type) | (type & BS_TYPE_HIGH_FIRST),
		       min(BS_TYPE_SIZE(type), 8ULL), slot, BS_TYPE_ENUM(type));
}

void take_symbol(struct boot *boot, const struct bs_item *item)
{
	const u64 *n = item->numbers;
	u32 args = min(max(item->nr_numbers, 3U) - 3, (u32)BS_MAX_ARGS);

	*APPEND(boot->types) = n[1] >> 32;
	*APPEND(boot->types) = n[2] >> 32;
	*APPEND(boot->symbols) = (struct bs_symbol){
		n[0], n[1], add_name(boot, item->strings[0]), boot->types.count,
		add_name(boot, item->strings[1])
	};
	*APPEND(boot->types) = checked_type(n[2], args) |
			       (n[2] & BS_FIXED_RESULT);
	for (u32 i = 0; i < args; i++) {
		*APPEND(boot->types) = checked_type(n[3 + i],
						    BS_TYPE_SLOT(n[3 + i]));
		*APPEND(boot->types) = add_name(boot, item->strings[2 + i]);
	}
}

/* Symbols and sites both begin with their address. */
static int by_address(const void *a, const void *b)
{
	return ORDER(*(const u32 *)a, *(const u32 *)b);
}

static int by_table(const void *left, const void *right)
{
	const struct enumerator *a = left, *b = right;

	return ORDER(a->table, b->table) ?: ORDER(a->position, b->position);
}

struct moved {
	u32 from, to;
};

/* Enumerations are rebuilt here, so the guest's indexes for them are replaced. */
static void link_enumerations(struct boot *boot)
{
	ARRAY(struct moved) tables = { 0 };

	SORT(boot->enumerators, by_table);
	EACH(e, boot->enumerators) {
		if (!tables.count || e->table != e[-1].table) {
			*APPEND(tables) = (struct moved){ e->table,
							  boot->types.count };
			*APPEND(boot->types) = 0;
		} else if (e->position == e[-1].position) {
			continue;
		}
		boot->types.at[tables.at[tables.count - 1].to]++;
		*APPEND(boot->types) = e->value;
		*APPEND(boot->types) = e->value >> 32;
		*APPEND(boot->types) = e->name;
	}
	EACH(symbol, boot->symbols) {
		u32 *signature = boot->types.at + symbol->signature;

		for (u32 i = 0; i <= BS_TYPE_SLOT(*signature); i++) {
			u32 *type = signature + (i ? 2 * i - 1 : 0),
			    from = BS_TYPE_ENUM(*type);
			long at = bs_search(tables.at, tables.count,
					    sizeof(*tables.at), from);

			*type ^= BS_TYPE(0, 0, 0, from);
			if (tables.count && at >= 0 &&
			    tables.at[at].from == from &&
			    tables.at[at].to <= BS_TYPE_ENUM(~0U))
				*type |= BS_TYPE(0, 0, 0, tables.at[at].to);
		}
	}
	free(tables.at);
}

/* Gives @type's enumeration a number among this dump's, the first time that it is met. */
static u32 copy_type(struct boot *boot, const struct bs_symtab *from, u32 type,
		     u32 *numbers)
{
	u32 index = BS_TYPE_ENUM(type);
	const u32 *row = from->types + index + 1;

	if (index && !numbers[index]) {
		numbers[index] = ++boot->nr_enumerations;
		for (u32 i = 0; i < from->types[index]; i++, row += 3)
			*APPEND(boot->enumerators) = (struct enumerator){
				numbers[index], i, bs_get64(row),
				add_name(boot, from->names + row[2])
			};
	}
	return (type ^ BS_TYPE(0, 0, 0, index)) |
	       BS_TYPE(0, 0, 0, numbers[index]);
}

void add_tables(struct boot *boot, const struct bs_symtab *from, u32 offset,
		void *const *taken, const char *tag)
{
	u32 *numbers = calloc(BS_TYPE_ENUM(~0U) + 1, sizeof(*numbers));

	for (u32 i = 0; i < from->nr_symbols; i++) {
		const struct bs_symbol *symbol = &from->symbols[i];
		const u32 *signature = from->types + symbol->signature;
		const char *name = from->names + symbol->name;
		bool is_taken = taken &&
				tfind(name, taken, (__compar_fn_t)strcmp);
		struct bs_item item = {
			BS_ITEM_SYMBOL,
			3,
			2,
			{ symbol->start + offset,
			  (u64)bs_passed_on(signature) << 32 | symbol->size,
			  (u64)bs_own_errors(signature) << 32 |
				  copy_type(boot, from, *signature, numbers) },
			{ name, is_taken ? tag : from->names + symbol->file }
		};

		for (size_t arg = 0; arg < BS_TYPE_SLOT(*signature); arg++) {
			item.numbers[item.nr_numbers++] = copy_type(
				boot, from, signature[1 + 2 * arg], numbers);
			item.strings[item.nr_strings++] =
				from->names + signature[2 + 2 * arg];
		}
		take_symbol(boot, &item);
	}
	free(numbers);
}

static void add_address(struct boot *boot, u32 ip, void **seen)
{
	u32 offset = ip - boot->image.base;
	char name[24];

	if (!is_new(seen, ip))
		return;
	sprintf(name, "%#llx",
		bs_truncate(boot->image.base + (s32)offset,
			    boot->image.word_size));
	take_symbol(boot, &(struct bs_item){ BS_ITEM_SYMBOL,
					     3,
					     2,
					     { offset, 1, BS_KIND_RAW },
					     { name, "" } });
}

void name_by_address(struct boot *boot)
{
	static struct bs_decoder decoder;
	const struct bs_page *page;
	struct bs_event event;
	void *seen = NULL;

	EACH(count, boot->counts)
		if (count->ip)
			add_address(boot, count->ip, &seen);
	for (size_t cpu = 0; cpu < BS_MAX_CPUS; cpu++) {
		struct page_reader *pages = open_pages(&boot->packed.pages,
						       cpu);

		EACH(row, boot->cpus[cpu].backtrace)
			if (!row->exact)
				add_address(boot, row->ip, &seen);
		while ((page = next_page(pages))) {
			bs_decode_start(&decoder, page->data, page->words);
			while (bs_decode_next(&decoder, &event) > 0)
				if (event.type <= BS_EVENT_EXIT)
					add_address(boot, event.ip, &seen);
		}
		close_pages(pages);
	}
	free_set(seen);
}

void finish_tables(struct boot *boot)
{
	size_t kept = 0;

	SORT(boot->sites, by_address);
	SORT(boot->symbols, by_address);
	EACH(symbol, boot->symbols)
		if (!kept || symbol->start != boot->symbols.at[kept - 1].start)
			boot->symbols.at[kept++] = *symbol;
	boot->symbols.count = kept;
	boot->recents = calloc(BIT(RECENT_BITS), sizeof(*boot->recents));
	link_enumerations(boot);

	EACH(symbol, boot->symbols) {
		const char *name = boot->names.at + symbol->name,
			   *file = boot->names.at + symbol->file;

		if (asprintf(APPEND(boot->labels), *file ? "%s [%s]" : "%s",
			     name, file) < 0)
			err(EXIT_UNUSABLE, NULL);
	}
	*APPEND(boot->labels) = strdup("(unknown)");

	EACH(step, boot->steps)
		step->ip += boot->image.base;
	for (u32 i = 0; i < boot->stack.count; i++)
		boot->stack.depth += boot->stack.rows[i].size;
	boot->layout.tracer = boot->tracer;

	boot->layout.images = &boot->image;
	boot->layout.failure = *boot->failure.cause ? &boot->failure : NULL;
	boot->image.nr_symbols = boot->symbols.count;
	boot->image.symbols = boot->symbols.at;
	boot->image.names = boot->names.at;
	boot->image.types = boot->types.at;
	list_modules(boot);

	EACH(symbol, boot->symbols)
		boot->hidden_errors |=
			bs_hides_errors(boot->types.at + symbol->signature);
	boot->compares = calloc(boot->labels.count, sizeof(bool));
	boot->measures = calloc(boot->labels.count, sizeof(bool));
	for (size_t i = 0; i < boot->symbols.count; i++) {
		const char *label = boot->labels.at[i];

		boot->compares[i] = strstr(label, "mp") &&
				    is_named(boot, i, COMPARISONS);
		boot->measures[i] = (strstr(label, "print") ||
				     strstr(label, "str")) &&
				    is_named(boot, i, LENGTHS);
	}
}
