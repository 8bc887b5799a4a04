// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <fnmatch.h>

#include <tools/lib/code.h>
#include <tools/lib/faults.h>
#include <tools/lib/names.h>
#include <tools/lib/output.h>

#define NAMES_SHOWN 8

const struct fault_text fault_texts[NR_FAULTS] = {
	[FAULT_LTO] = { "lto", "LTO has dropped the calls of the tracer",
			"with -flto, give the link mcount.flags as well" },
	[FAULT_NO_DEBUG] = { "no-debug",
			     "there is no debug information, so values have no types",
			     "build with -g" },
	[FAULT_TERSE_DEBUG] = { "terse-debug",
				"the debug information is -g1's, so values have no types",
				"build with -g" },
	[FAULT_LOST_DEBUG] = { "lost-dwo",
			       "a .dwo file of split DWARF is missing, so values have no types",
			       "put it back where the compiler wrote it, or build without -gsplit-dwarf" },
	[FAULT_MACHINE] = { "machine",
			    "the tracer does not run on this ELF file's machine",
			    "see docs/porting.md" },
	[FAULT_STRIPPED] = { "stripped",
			     "it is stripped of its symbols, or cut short",
			     "give the ELF file as it was linked" },
	[FAULT_NO_LIBRARY] = { "no-library", "nothing starts the tracer",
			       "call bs_trace(), and link with -lbootscope" },
	[FAULT_NO_FRAGMENT] = { "no-fragment",
				"the linker script lacks the tracer's fragment",
				"put INCLUDE bootscope.ld in the output section of the initialised data" },
	[FAULT_NO_BUILD_ID] = { "no-build-id",
				"it has no build ID to match a dump by",
				"link with --build-id, and do not discard .note.gnu.build-id before bootscope.ld" },
	[FAULT_NO_TABLES] = { "no-tables",
			      "it has patch sites, but no tables of them",
			      "put INCLUDE patched.ld first in SECTIONS, and link through link-image" },
	[FAULT_NO_HOOKS] = { "no-hooks", "no function calls the tracer",
			     "compile with @mcount.flags, or for clang @mcount.clang.flags; with -flto, link with them too" },
	[FAULT_HANDLER] = { "interrupt",
			    "an interrupt function calls the tracer, which can break the code that it interrupts",
			    "mark it BS_NOTRACE; what it calls can still be traced" },
	[FAULT_PROLOGUE] = { "prologue",
			     "a function is naked, or has a frame that the tracer cannot follow",
			     "mark a naked function BS_NOTRACE; compile any other with the installed flags, and without stack probes or a shadow call stack" },
	[FAULT_TRACED_PORT] = { "traced-port",
				"a function that the tracer calls as it records is traced",
				"mark it BS_NOTRACE" },
	[FAULT_EXCEPTIONS] = { "exceptions",
			       "it uses C++ exceptions, which cannot unwind through a call that the graph tracer has hooked",
			       "compile with -fno-exceptions" },
	[FAULT_DEBUG_SITE] = { "debug-site",
			       "a bs_pr_debug() in a template is not in its section, so it can never be turned on",
			       "move it to a function that is neither a template nor inline" },
	[FAULT_OVERLAY] = { "overlay",
			    "sections of traced code share addresses with other code, so names would be wrong",
			    "compile overlays without the tracer's flags" },
	[FAULT_TOO_FAR] = { "too-far",
			    "traced code is more than 2 GiB from bs_image_start",
			    "move it, or mark it BS_NOTRACE" },
};

static void add(struct faults *faults, enum fault fault, const char *name)
{
	faults->of[fault].found = true;
	if (name)
		*APPEND(faults->of[fault].names) = name;
}

static bool defines(const struct image *image, const char *name)
{
	GElf_Sym symbol;

	return image_find_symbol(image, name, &symbol);
}

/* The library has an empty stand-in for each table and each of the fragment's bounds. */
static bool truly_defines(const struct image *image, const char *name,
			  GElf_Sym *symbol)
{
	GElf_Sym stand_in;

	return image_find_symbol(image, name, symbol) &&
	       !(image_find_symbol(image, "bs_no_tables", &stand_in) &&
		 stand_in.st_value == symbol->st_value);
}

static bool has_section(const struct image *image, const char *name)
{
	GElf_Shdr header;

	return image_section(image, name, &header) && header.sh_size;
}

/* Sets a flag for each function that the tables give a site. False if there are no tables. */
static bool read_sites(const struct image *image, u64 base, bool *has_site)
{
	GElf_Sym table, count;
	const u8 *at;

	if (!truly_defines(image, "bs_sites", &table) ||
	    !truly_defines(image, "bs_nr_sites", &count) ||
	    !(at = image_find_bytes(image, count.st_value, 4)))
		return false;
	for (u64 left = image_word(image, at);
	     left-- &&
	     (at = image_find_bytes(image, table.st_value + 4 * left, 4));) {
		const struct function *function =
			image_function(image, base + image_word(image, at));

		if (function)
			has_site[function - image->functions] = true;
	}
	return true;
}

static bool holds_code(const GElf_Shdr *header)
{
	return !(~header->sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) &&
	       header->sh_size;
}

static void find_overlays(const struct image *image, struct faults *faults)
{
	GElf_Shdr a, b;
	size_t names;

	elf_getshdrstrndx(image->elf, &names);
	for (size_t i = 1; gelf_getshdr(elf_getscn(image->elf, i), &a); i++) {
		for (size_t j = 1; holds_code(&a) &&
				   gelf_getshdr(elf_getscn(image->elf, j), &b);
		     j++) {
			if (i != j && holds_code(&b) &&
			    a.sh_addr < b.sh_addr + b.sh_size &&
			    b.sh_addr < a.sh_addr + a.sh_size &&
			    section_has_hook(image,
					     elf_getscn(image->elf, i))) {
				add(faults, FAULT_OVERLAY,
				    elf_strptr(image->elf, names, a.sh_name));
				break;
			}
		}
	}
}

/* Before version 14, GCC ignores the section of a template's static variable. */
static void find_stray_keys(const struct image *image, struct faults *faults)
{
	GElf_Sym symbol, start, end;
	const char *name;

	if (!image_find_symbol(image, "bs_keys_start", &start) ||
	    !image_find_symbol(image, "bs_keys_end", &end))
		return;
	for (int i = 0; (name = image_nth_symbol(image, i, &symbol)); i++)
		if (*name == '_' && !fnmatch("_ZZ*E7bs_key_*", name, 0) &&
		    symbol.st_value - start.st_value >=
			    end.st_value - start.st_value)
			add(faults, FAULT_DEBUG_SITE, source_name(name));
}

static bool is_called_while_recording(const char *name)
{
	return !strcmp(name, "bs_port_cpu") || !strcmp(name, "bs_port_clock") ||
	       !strcmp(name, "bs_port_ready");
}

static void judge(const struct image *image, const struct function *function,
		  enum hook hook, u64 base, struct faults *faults)
{
	static const enum fault lacks[] = { [DEBUG_NONE] = FAULT_NO_DEBUG,
					    [DEBUG_TERSE] = FAULT_TERSE_DEBUG,
					    [DEBUG_LOST] = FAULT_LOST_DEBUG };
	s64 distance = (s64)(function->start - base);

	if (is_handler(image, function))
		add(faults, FAULT_HANDLER, function->name);
	else if (hook == HOOK_NOT_FOLLOWED)
		add(faults, FAULT_PROLOGUE, function->name);
	else if (is_called_while_recording(function->name))
		add(faults, FAULT_TRACED_PORT, function->name);
	else if (distance != (s32)distance)
		add(faults, FAULT_TOO_FAR, function->name);
	else
		faults->traceable++;
	if (function->debug != DEBUG_TYPES)
		add(faults, lacks[function->debug], function->name);
}

static void judge_functions(const struct image *image, struct faults *faults)
{
	bool *has_site = calloc(image->nr_functions + 1, sizeof(*has_site));
	GElf_Sym start = { .st_value = image->nr_functions ?
					       image->functions->start :
					       0 },
		 found;
	bool any = false, padded = false, bare = false;

	if (!has_site)
		err(EXIT_UNUSABLE, NULL);
	if (image_find_symbol(image, "bs_image_start", &found))
		start = found;
	faults->way_in = "-pg";
	if (has_section(image, ".bs_sites") ||
	    has_section(image, "__patchable_function_entries")) {
		faults->way_in = "sites";
		if (!has_section(image, ".bs_sites") ||
		    !read_sites(image, start.st_value, has_site))
			add(faults, FAULT_NO_TABLES, NULL);
	}
	for (size_t i = 0; i < image->nr_functions; i++) {
		const struct function *function = &image->functions[i];
		enum hook hook = has_site[i] ? HOOK :
					       find_hook(image, function);

		if (hook)
			judge(image, function, hook, start.st_value, faults);
		else if (function->lost_hook)
			add(faults, FAULT_LTO, function->name);
		any |= hook;
		padded |= hook && has_landing_pad(image, function);
		bare |= !strcmp(function->name, "bs_enter") &&
			!has_landing_pad(image, function);
	}
	if (!any && !faults->of[FAULT_LTO].found &&
	    !faults->of[FAULT_NO_TABLES].found)
		add(faults, FAULT_NO_HOOKS, NULL);
	faults->lacks_pads = padded && bare;
	free(has_site);
}

void find_faults(const struct image *image, struct faults *faults)
{
	static const char *const unwinders[] = { "__cxa_throw",
						 "__gxx_personality_v0",
						 "_Unwind_RaiseException" };
	GElf_Sym symbol;
	size_t size;

	if (!isa_of(image) || !image->symbols) {
		add(faults, isa_of(image) ? FAULT_STRIPPED : FAULT_MACHINE,
		    NULL);
		return;
	}
	if (!defines(image, "bs_open_way_in"))
		add(faults, FAULT_NO_LIBRARY, NULL);
	if (!truly_defines(image, "bs_build_id_start", &symbol))
		add(faults, FAULT_NO_FRAGMENT, NULL);
	else if (!image_build_id(image, &size))
		add(faults, FAULT_NO_BUILD_ID, NULL);
	judge_functions(image, faults);
	for (size_t i = 0; i < ARRAY_SIZE(unwinders); i++)
		if (defines(image, unwinders[i]))
			add(faults, FAULT_EXCEPTIONS, unwinders[i]);
	find_stray_keys(image, faults);
	find_overlays(image, faults);
}

char *fault_line(const struct faults *faults, enum fault fault)
{
	const struct finding *finding = &faults->of[fault];
	char *text;
	size_t size;
	FILE *line = open_memstream(&text, &size);

	if (!line)
		err(EXIT_UNUSABLE, NULL);
	fputs(fault_texts[fault].problem, line);
	for (size_t i = 0; i < min(finding->names.count, (size_t)NAMES_SHOWN);
	     i++)
		fprintf(line, "%s %s", i ? "," : ":", finding->names.at[i]);
	if (finding->names.count > NAMES_SHOWN)
		fprintf(line, " and %zu more",
			finding->names.count - NAMES_SHOWN);
	fclose(line);
	for (char *c = text; *c; c++)
		*c = iscntrl(*c) ? '?' : *c;
	return text;
}

void warn_of_quiet_faults(const struct image *image)
{
	struct faults faults = { 0 };

	find_faults(image, &faults);
	for (enum fault fault = 0; fault < NR_FAULTS; fault++) {
		char *line = fault_line(&faults, fault);

		if (faults.of[fault].found && fault < NR_QUIET_FAULTS)
			log_warn(image->path, "%s; %s", line,
				 fault_texts[fault].cure);
		free(line);
		free(faults.of[fault].names.at);
	}
}
