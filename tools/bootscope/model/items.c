// SPDX-License-Identifier: MIT
/* Turns a dump's items into the tables that the guest itself reads a trace with. */
#include <tools/bootscope/model/boot.h>

#define MAX_ITEMS 1000000
#define MAX_NAME_BYTES (64 << 20)
#define MAX_HZ 18000000000ULL /* what bs_to_ns() has room for */

struct dump *dump;

static u32 add_name(const char *name)
{
	size_t at = dump->names.count;

	RESIZE(dump->names, at + strlen(name) + 1);
	bs_make_printable(strcpy(dump->names.at + at, name));
	return at;
}

static char *printable_copy(const char *text)
{
	char *copy = strdup(text);

	bs_make_printable(copy);
	return copy;
}

#define COPY_TEXT(to, text) \
	(bs_copy_text(to, sizeof(to), text), bs_make_printable(to))

static const char *take_header(const u64 *n, const char *tracer)
{
	struct bs_layout *layout = &dump->layout;

	if (!n[BS_H_CPUS] || n[BS_H_CPUS] > BS_MAX_CPUS ||
	    n[BS_H_HZ] > MAX_HZ ||
	    (n[BS_H_WORD_SIZE] != 4 && n[BS_H_WORD_SIZE] != 8))
		return "its header claims an impossible word size, clock or number of CPUs";
	dump->has_header = true;
	dump->image = (struct bs_symtab){ .base = n[BS_H_BASE],
					  .word_size = n[BS_H_WORD_SIZE] };
	layout->hz = n[BS_H_HZ];
	layout->depth = n[BS_H_DEPTH];
	dump->entry_time = n[BS_H_ENTRY_TIME];
	dump->end_time = n[BS_H_DUMP_TIME];
	dump->totals = (struct bs_totals){ n[BS_H_KEPT], n[BS_H_OVERWRITTEN],
					   n[BS_H_DROPPED], n[BS_H_TOO_DEEP] };
	COPY_TEXT(dump->tracer, tracer);
	layout->graph = !strcmp(tracer, "function_graph");
	layout->nr_cpus = n[BS_H_CPUS];
	layout->options = n[BS_H_OPTIONS] |
			  (options.net ? BIT(BS_OPT_NET_TIME) : 0);
	layout->epoch = n[BS_H_EPOCH];
	layout->count_events = n[BS_H_COUNT_EVENTS];
	layout->skips_calls = n[BS_H_SKIPS_CALLS];
	memcpy(layout->costs, n + BS_H_COSTS, sizeof(layout->costs));
	return NULL;
}

static u32 checked_type(u64 type, u32 slot)
{
	return BS_TYPE(BS_TYPE_KIND(type), min(BS_TYPE_SIZE(type), 8ULL), slot,
		       BS_TYPE_ENUM(type));
}

void take_symbol(const struct bs_item *item)
{
	const u64 *n = item->numbers;
	u32 args = min(max(item->nr_numbers, 3U) - 3, (u32)BS_MAX_ARGS);

	*APPEND(dump->symbols) =
		(struct bs_symbol){ n[0], n[1], add_name(item->strings[0]),
				    dump->types.count,
				    add_name(item->strings[1]) };
	*APPEND(dump->types) = checked_type(n[2], args);
	for (u32 i = 0; i < args; i++) {
		*APPEND(dump->types) = checked_type(n[3 + i],
						    BS_TYPE_SLOT(n[3 + i]));
		*APPEND(dump->types) = add_name(item->strings[2 + i]);
	}
}

/* It begins in mid-line unless it is from the log's @start. */
static void take_log(const char *text, u64 start)
{
	if (dump->log.count)
		return;
	if (start)
		text += strcspn(text, "\n");
	for (size_t length; *(text += strspn(text, "\n")); text += length) {
		length = strcspn(text, "\n");
		bs_make_printable(*APPEND(dump->log) = strndup(text, length));
	}
}

static void take_failure(const struct bs_item *item)
{
	const u64 *n = item->numbers;

	dump->failure = (struct bs_failure){ .time = n[0],
					     .flags = n[1],
					     .cpu = n[2],
					     .pid = n[3],
					     .in_irq = n[4] };
	COPY_TEXT(dump->failure.cause, item->strings[0]);
	COPY_TEXT(dump->failure.thread, item->strings[1]);
}

static const char *take_backtrace(const u64 *n)
{
	struct dump_cpu *cpu = &dump->cpus[n[0] % BS_MAX_CPUS];

	if (n[0] >= BS_MAX_CPUS || n[1] >= BS_MAX_BACKTRACE)
		return "it claims more than 64 CPUs, or a backtrace of more than 320 frames";
	RESIZE(cpu->backtrace, max(cpu->backtrace.count, (size_t)n[1] + 1));
	cpu->backtrace.at[n[1]] = (struct bs_stack_row){ n[2], n[3], n[4] };
	return NULL;
}

/* Kinds, numbers and strings that a later release adds are passed over. */
static const char *take_item(const struct bs_item *item)
{
	const u64 *n = item->numbers;

	switch (item->kind) {
	case BS_ITEM_HEADER:
		return take_header(n, item->strings[0]);
	case BS_ITEM_CPU:
		if (n[0] >= BS_MAX_CPUS)
			return "it claims more than 64 CPUs";
		dump->cpus[n[0]].first = n[1];
		dump->cpus[n[0]].end = n[2];
		break;
	case BS_ITEM_SYMBOL:
		take_symbol(item);
		break;
	case BS_ITEM_ENUMERATOR:
		*APPEND(dump->enumerators) = (struct enumerator){
			n[0], n[1], n[2], add_name(item->strings[0])
		};
		break;
	case BS_ITEM_SITE:
		*APPEND(dump->sites) =
			(struct message_site){ n[0], n[1],
					       printable_copy(item->strings[0]),
					       strdup(item->strings[1]) };
		break;
	case BS_ITEM_STAGE:
		if (n[0] >= MAX_STAGES)
			return "it claims more than 256 boot levels";
		RESIZE(dump->stages, max(dump->stages.count, (size_t)n[0] + 1));
		free(dump->stages.at[n[0]].name);
		dump->stages.at[n[0]] = (struct stage){
			printable_copy(item->strings[0]), n[1], n[2], n[3], 0
		};
		break;
	case BS_ITEM_STEP:
		if (n[0] >= MAX_STEPS)
			return "it claims more than 65,536 initcalls";
		RESIZE(dump->steps, max(dump->steps.count, (size_t)n[0] + 1));
		dump->steps.at[n[0]] = (struct step){ n[1], n[2],      0,
						      n[3], (int)n[4], true };
		break;
	case BS_ITEM_FRAME:
		if (n[0] >= BS_MAX_BACKTRACE)
			return "it claims a stack of more than 320 frames";
		dump->stack.count = max(dump->stack.count, (u32)n[0] + 1);
		dump->stack.rows[n[0]] = (struct bs_stack_row){ n[1], n[2],
								n[3] };
		break;
	case BS_ITEM_PROGRAM:
		dump->has_names = n[0];
		COPY_TEXT(dump->name, item->strings[0]);
		COPY_TEXT(dump->earlier, item->strings[1]);
		COPY_TEXT(dump->build_id, item->strings[2]);
		break;
	case BS_ITEM_FAILURE:
		take_failure(item);
		break;
	case BS_ITEM_BACKTRACE:
		return take_backtrace(n);
	case BS_ITEM_LOG:
		take_log(item->strings[0], n[0]);
		break;
	default:
		break;
	}
	return NULL;
}

static const char *read_blocks(void)
{
	static struct bs_coder coder;
	static struct bs_page page;
	static char text[BS_ITEM_TEXT];
	size_t items = 0, text_size = 0;

	EACH(block, dump->packed.blocks) {
		const u8 *bytes = dump->packed.bytes.at + block->start;
		struct bs_item item = { 0 };
		u32 cpu = 0;

		/* Only a page's CPU is wanted now, and its first bytes hold that. */
		bs_start_decoding(&coder, bytes,
				  block->kind == BS_BLOCK_PAGE ?
					  min(block->size, 12UL) :
					  block->size);
		if (block->kind == BS_BLOCK_PAGE) {
			bs_code_page(&coder, &cpu, &page);
			if (cpu >= BS_MAX_CPUS)
				return "it claims more than 64 CPUs";
			*APPEND(dump->cpus[cpu].pages) = *block;
		}
		for (; block->kind == BS_BLOCK_ITEMS &&
		       bs_code_item(&coder, &item, text);
		     item = (struct bs_item){ 0 }) {
			const char *problem;

			for (u32 i = 0; i < BS_ITEM_STRINGS; i++)
				text_size += strlen(
					item.strings[i] = item.strings[i] ?:
									    "");
			if (++items > MAX_ITEMS || text_size > MAX_NAME_BYTES)
				return "it has more than a million items, or 64 MiB of names";
			problem = take_item(&item);
			if (problem)
				return problem;
		}
	}
	return dump->has_header ?
		       NULL :
		       "both copies of the dump's header are lost; were its lines wrapped?";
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
static void link_enumerations(void)
{
	ARRAY(struct moved) tables = { 0 };

	SORT(dump->enumerators, by_table);
	EACH(e, dump->enumerators) {
		if (!tables.count || e->table != e[-1].table) {
			*APPEND(tables) = (struct moved){ e->table,
							  dump->types.count };
			*APPEND(dump->types) = 0;
		} else if (e->position == e[-1].position) {
			continue;
		}
		dump->types.at[tables.at[tables.count - 1].to]++;
		*APPEND(dump->types) = e->value;
		*APPEND(dump->types) = e->value >> 32;
		*APPEND(dump->types) = e->name;
	}
	EACH(symbol, dump->symbols) {
		u32 *signature = dump->types.at + symbol->signature;

		for (u32 i = 0; i <= BS_TYPE_SLOT(*signature); i++) {
			u32 *type = signature + (i ? 2 * i - 1 : 0),
			    from = BS_TYPE_ENUM(*type);
			long at = bs_search(tables.at, tables.count,
					    sizeof(*tables.at), from);

			*type ^= BS_TYPE(0, 0, 0, from);
			if (tables.count && at >= 0 &&
			    tables.at[at].from == from &&
			    tables.at[at].to < 1 << 20)
				*type |= BS_TYPE(0, 0, 0, tables.at[at].to);
		}
	}
	free(tables.at);
}

/* Gives @type's enumeration a number among this dump's, the first time that it is met. */
static u32 copy_type(const struct bs_symtab *from, u32 type, u32 *numbers)
{
	u32 index = BS_TYPE_ENUM(type);
	const u32 *row = from->types + index + 1;

	if (index && !numbers[index]) {
		numbers[index] = ++dump->nr_enumerations;
		for (u32 i = 0; i < from->types[index]; i++, row += 3)
			*APPEND(dump->enumerators) = (struct enumerator){
				numbers[index], i, bs_get64(row),
				add_name(from->names + row[2])
			};
	}
	return (type ^ BS_TYPE(0, 0, 0, index)) |
	       BS_TYPE(0, 0, 0, numbers[index]);
}

void add_tables(const struct bs_symtab *from, u32 offset,
		const char *(*tag)(const char *name))
{
	u32 *numbers = calloc(BS_TYPE_ENUM(~0U) + 1, sizeof(*numbers));

	for (u32 i = 0; i < from->nr_symbols; i++) {
		const struct bs_symbol *symbol = &from->symbols[i];
		const u32 *signature = from->types + symbol->signature;
		const char *name = from->names + symbol->name;
		struct bs_item item = {
			BS_ITEM_SYMBOL,
			3,
			2,
			{ symbol->start + offset, symbol->size,
			  copy_type(from, *signature, numbers) },
			{ name, (tag ? tag(name) : NULL) ?:
					from->names + symbol->file }
		};

		for (size_t arg = 0; arg < BS_TYPE_SLOT(*signature); arg++) {
			item.numbers[item.nr_numbers++] = copy_type(
				from, signature[1 + 2 * arg], numbers);
			item.strings[item.nr_strings++] =
				from->names + signature[2 + 2 * arg];
		}
		take_symbol(&item);
	}
	free(numbers);
}

void finish_dump(void)
{
	size_t kept = 0;

	SORT(dump->sites, by_address);
	SORT(dump->symbols, by_address);
	EACH(symbol, dump->symbols)
		if (!kept || symbol->start != dump->symbols.at[kept - 1].start)
			dump->symbols.at[kept++] = *symbol;
	dump->symbols.count = kept;
	link_enumerations();

	EACH(symbol, dump->symbols) {
		const char *name = dump->names.at + symbol->name,
			   *file = dump->names.at + symbol->file;

		if (asprintf(APPEND(dump->labels), *file ? "%s [%s]" : "%s",
			     name, file) < 0)
			err(EXIT_UNUSABLE, NULL);
	}
	*APPEND(dump->labels) = strdup("(unknown)");
	EACH(stage, dump->stages)
		stage->name = stage->name ?: strdup("(lost)");
	EACH(step, dump->steps)
		step->ip += dump->image.base;
	for (u32 i = 0; i < dump->stack.count; i++)
		dump->stack.depth += dump->stack.rows[i].size;
	dump->layout.tracer = dump->tracer;
	dump->layout.shown = &dump->shown;
	dump->layout.images = &dump->image;
	dump->layout.failure = *dump->failure.cause ? &dump->failure : NULL;
	dump->image.nr_symbols = dump->symbols.count;
	dump->image.symbols = dump->symbols.at;
	dump->image.names = dump->names.at;
	dump->image.types = dump->types.at;
}

void select_dump(struct dump *which)
{
	dump = which;
}

struct dump *begin_dump(void)
{
	dump = calloc(1, sizeof(*dump));
	dump->has_names = true; /* unless it says otherwise */
	*APPEND(dump->types) = 0; /* no enumeration is at 0 */
	return dump;
}

struct dump *read_items(const struct packed *packed)
{
	begin_dump()->packed = *packed;
	dump->problem = read_blocks();
	return dump;
}

void free_dump(struct dump *d)
{
	void *arrays[] = { d->packed.bytes.at, d->packed.blocks.at,
			   d->symbols.at,      d->names.at,
			   d->types.at,	       d->labels.at,
			   d->sites.at,	       d->stages.at,
			   d->steps.at,	       d->packed.gaps.at,
			   d->enumerators.at,  d->parts.at,
			   d->log.at,	       d };

	for (size_t cpu = 0; cpu < BS_MAX_CPUS; cpu++) {
		free(d->cpus[cpu].pages.at);
		free(d->cpus[cpu].backtrace.at);
	}
	EACH(part, d->parts)
		free_dump(*part);
	EACH(line, d->log)
		free(*line);
	EACH(label, d->labels)
		free(*label);
	EACH(stage, d->stages)
		free(stage->name);
	EACH(site, d->sites) {
		free(site->origin);
		free(site->format);
	}
	for (size_t i = 0; i < ARRAY_SIZE(arrays); i++)
		free(arrays[i]);
}
