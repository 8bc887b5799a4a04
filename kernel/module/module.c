// SPDX-License-Identifier: MIT
/* insmod, rmmod and lsmod. */
#include <asm/module.h>
#include <initcalls/initcalls.h>
#include <kernel/leftovers.h>
#include <kernel/module/module.h>
#include <kernel/sched.h>
#include <kernel/shell/shell.h>
#include <kernel/tracing/tracing.h>

#define MAX_MODULES 64
#define THREADS_PATIENCE_MS 1000

/* A slot is free while it has no stay. */
static struct module {
	struct stay *stay;
	const struct module_head *head;
	char *args; /* that its parameters may point into */
	u64 uses; /* a bit for each slot that it imports from */
	bool is_going; /* its exit has run, or its init has failed */
} modules[MAX_MODULES];

#define for_each_module(each)                                                \
	for (struct module *each = modules + MAX_MODULES; each-- > modules;) \
		if (each->stay)
#define name_of(module) ((module)->stay->copy->name)
#define bit_of(module) (1ULL << ((module)-modules))

extern const struct kernel_symbol exports_start[], exports_end[];
extern const u8 bs_build_id_start[], bs_build_id_end[];

static const struct module_machine machine = {
	MODULE_MACHINE, sizeof(long), __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__,
	(const struct relocation[]){ MODULE_RELOCATIONS, { 0 } }
};

static notrace const void *find_among(const struct kernel_symbol *symbol,
				      const struct kernel_symbol *end,
				      const char *name)
{
	for (struct bs_span wanted = bs_span(name); symbol < end; symbol++)
		if (*symbol->name == *name && bs_span_is(wanted, symbol->name))
			return symbol->address;
	return NULL;
}

/* Leaves *@owner alone for the kernel's own. */
static notrace const void *find_export(const char *name, struct module **owner)
{
	const void *address = find_among(exports_start, exports_end, name);

	for_each_module(module) {
		if (address || module->is_going)
			continue;
		address = find_among(module->head->exports,
				     module->head->exports_end, name);
		if (address)
			*owner = module;
	}
	return address;
}

struct loading {
	struct placement placement;
	u64 uses;
};

static notrace u64 find_import(const struct placement *placement,
			       const char *name)
{
	struct module *owner = NULL;
	const void *address = find_export(name, &owner);

	if (owner)
		container_of(placement, struct loading, placement)->uses |=
			bit_of(owner);
	return (uintptr_t)address;
}

static struct module *find_module(const char *name)
{
	for_each_module(module)
		if (!strcmp(name_of(module), name))
			return module;
	return NULL;
}

static int check_file(struct module_file *file, struct bs_error *error)
{
	/* The note has three words and "GNU" before the identifier's own bytes. */
	const u8 *id = bs_build_id_start + 16;
	char text[64];
	struct bs_buffer own;

	if (module_open(file, error))
		return -1;
	for (bs_buffer(&own, text, sizeof(text)); id < bs_build_id_end; id++)
		bs_printf(&own.out, "%02x", *id);
	if (strcmp(file->build_id, text) != 0)
		return bs_fail(
			error,
			"it is for another build of the kernel, %.40s, where this is %s; build both in one make",
			file->build_id, text);
	if (strlen(file->name) >= MODULE_NAME_SIZE)
		return bs_fail(error, "a module's name is at most %d bytes",
			       MODULE_NAME_SIZE - 1);
	if (file->stored_size - file->head < sizeof(struct module_head) ||
	    file->head % sizeof(long))
		return bs_fail(error, "its entry point is damaged");
	if (find_module(file->name))
		return bs_fail(error, "the module %s is already loaded",
			       file->name);
	return 0;
}

static int check_exports(const struct module_head *head, struct bs_error *error)
{
	for (const struct kernel_symbol *symbol = head->exports;
	     symbol < head->exports_end; symbol++) {
		struct module *owner = NULL;

		if (find_export(symbol->name, &owner))
			return bs_fail(error, "it exports %s, and so does %s",
				       symbol->name,
				       owner ? name_of(owner) : "the kernel");
	}
	return 0;
}

struct thread_search {
	const struct code_range *range;
	char name[BS_NAME_SIZE];
	u32 pid;
};

static void note_thread(const struct task_struct *task, void *arg)
{
	struct thread_search *search = arg;

	if (is_within(search->range, task->fn)) {
		memcpy(search->name, task->name, sizeof(search->name));
		search->pid = task->pid;
	}
}

/* A thread that has said that it is done may still be on its way out of the module. */
static int wait_for_threads(const struct code_range *range,
			    struct bs_error *error)
{
	for (unsigned int ms = 0;; ms++) {
		struct thread_search search = { .range = range };

		for_each_task(note_thread, &search);
		if (!search.pid)
			return 0;
		if (ms == THREADS_PATIENCE_MS)
			return bs_fail(
				error,
				"%s stays in memory, as its thread %s-%u still runs; rmmod can try again",
				range->owner, search.name, search.pid);
		msleep(1);
	}
}

static int free_module(struct module *module, struct bs_error *error)
{
	struct code_range range = { name_of(module),
				    (uintptr_t)module->stay->memory,
				    module->stay->size };

	module->is_going = true;
	drop_pci_drivers_in(&range);
	/* Each of these can start the others again. */
	for (int round = 0; round < 2; round++) {
		drop_irqs_in(&range);
		drop_timers_in(&range);
		drop_work_in(&range);
		if (wait_for_threads(&range, error))
			return -1;
	}
	end_stay(module->stay);
	kfree(module->args);
	*module = (struct module){ 0 };
	follow_events();
	return 0;
}

static int start_module(struct module *module, char **args,
			struct bs_error *error)
{
	const struct module_head *head = module->head;
	struct module_copy *copy = module->stay->copy;
	bool has_run = copy->has_run;

	module->args = gather_module_args(name_of(module), args);
	if (!module->args)
		return bs_fail(error, "%s", fs_error(-ENOMEM));
	if (check_exports(head, error) ||
	    apply_module_args(name_of(module), head, module->args, error))
		return -1;
	follow_events();
	fail_functions_of(name_of(module));
	module->is_going = false;
	for (const initcall_t *init = head->inits; init < head->inits_end;
	     init++) {
		int result = do_module_initcall(*init,
						has_run ? &copy->result : NULL);

		copy->has_run = true;
		copy->result = result;
		if (result < 0)
			return bs_fail(
				error,
				"its init function, %ps, returned %d: %s",
				*init, result, strerror(-result));
	}
	return 0;
}

static int load_module(struct bs_span bytes, char **args,
		       struct bs_error *error)
{
	struct module_file file = { .machine = &machine,
				    .bytes = (const u8 *)bytes.text,
				    .size = bytes.size };
	struct loading loading = { .placement.find = find_import };
	struct module *module = modules;
	struct bs_error stays;
	struct stay *stay;

	if (check_file(&file, error))
		return -1;
	while (module->stay)
		if (++module == modules + MAX_MODULES)
			return bs_fail(error,
				       "at most %d modules can be loaded",
				       MAX_MODULES);
	stay = load_stay(&file, &loading.placement, error);
	if (!stay)
		return -1;
	*module = (struct module){ stay,
				   (const void *)(stay->memory + file.head),
				   NULL, loading.uses, true };
	if (!start_module(module, args, error))
		return 0;
	if (free_module(module, &stays))
		pr_warn("warning: %s\n", stays.text);
	return -1;
}

static int do_insmod(char **args, struct bs_out *out, struct bs_error *error)
{
	struct bs_error cause;
	struct node *node;

	if (!*args)
		return bs_fail(error, "which file? See ls " MODULES_DIRECTORY);
	node = fs_lookup(shell_directory, bs_span(*args), FS_EXISTING);
	if (IS_ERR(node) || node->is_directory)
		return bs_fail(
			error, "%s: %s", *args,
			fs_error(IS_ERR(node) ? PTR_ERR(node) : -EISDIR));
	if (load_module(fs_stored(node), args + 1, &cause))
		return bs_fail(error, "%s: %s", *args, cause.text);
	return 0;
}
DEFINE_COMMAND(insmod, "FILE [ARG...]", "load a module");

static int unload_module(const char *path, struct bs_error *error)
{
	struct bs_span file = bs_span((strrchr(path, '/') ?: path - 1) + 1);
	char name[MODULE_NAME_SIZE];
	struct module *module;

	spell_module_name(name, bs_split(&file, '.'));
	module = find_module(name);
	if (!module)
		return bs_fail(error, "the module %s is not loaded", name);
	for_each_module(user)
		if (user->uses & bit_of(module))
			return bs_fail(error, "the module %s is in use by %s",
				       name, name_of(user));
	if (!module->is_going && module->head->exit != module->head->exit_end)
		(*module->head->exit)();
	return free_module(module, error);
}

static int do_rmmod(char **args, struct bs_out *out, struct bs_error *error)
{
	if (!*args)
		return bs_fail(error, "which module? See lsmod");
	for (; *args; args++)
		if (unload_module(*args, error))
			return -1;
	return 0;
}
DEFINE_COMMAND(rmmod, "NAME...", "unload modules");

static unsigned int count_users(const struct module *module)
{
	unsigned int count = 0;

	for_each_module(user)
		count += !!(user->uses & bit_of(module));
	return count;
}

static void show_users(const struct module *module, struct bs_out *out)
{
	char separator = ' ';

	for_each_module(user) {
		if (user->uses & bit_of(module)) {
			bs_printf(out, "%c%s", separator, name_of(user));
			separator = ',';
		}
	}
}

static int do_lsmod(char **args, struct bs_out *out, struct bs_error *error)
{
	bs_printf(out, "Module                  Size  Used by\n");
	for_each_module(module) {
		bs_printf(out, "%-19s %8lu  %u", name_of(module),
			  ALIGN(module->stay->size, PAGE_SIZE),
			  count_users(module));
		show_users(module, out);
		bs_printf(out, "\n");
	}
	return 0;
}
DEFINE_COMMAND(lsmod, "", "list the loaded modules");

static void show_modules(const struct file *file, struct bs_out *out)
{
	for_each_module(module) {
		bs_printf(out, "%s %lu %u", name_of(module),
			  ALIGN(module->stay->size, PAGE_SIZE),
			  count_users(module));
		show_users(module, out);
		bs_printf(out, "%s %s 0x%0*lx\n",
			  count_users(module) ? "," : " -",
			  module->is_going ? "Unloading" : "Live",
			  2 * (int)sizeof(long),
			  (unsigned long)module->stay->memory);
	}
}
DEFINE_FILE(modules, "/proc", .show = show_modules);
