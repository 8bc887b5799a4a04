// SPDX-License-Identifier: MIT
/* glob:mod:module. Each such word is kept, and applies whenever that module is loaded. */
#include <trace/features/filter/filter.h>

#define MAX_RULES 64
#define MAX_GLOB 64

static struct rule {
	enum bs_set set;
	bool remove;
	char glob[MAX_GLOB], module[MAX_GLOB];
} rules[MAX_RULES];
static unsigned int nr_rules;

#define for_each_rule(rule) \
	for (struct rule *rule = rules; rule < rules + nr_rules; rule++)

static bool is_loaded(const char *module)
{
	bs_for_each_image(image)
		if (bs_tables_of(image) &&
		    bs_glob(bs_span(module), bs_span(image->symtab.module)))
			return true;
	return false;
}

/* A rule takes the place of those that it decides over again. */
static void keep_rule(const struct rule *new)
{
	unsigned int kept = 0;
	bool matters = !new->remove;

	for_each_rule(rule) {
		if (rule->set == new->set &&
		    bs_span_is(bs_span(new->module), rule->module) &&
		    (bs_span_is(bs_span(new->glob), rule->glob) ||
		     bs_span_is(bs_span("*"), new->glob)))
			continue;
		matters |= rule->set == new->set;
		rules[kept++] = *rule;
	}
	if (matters)
		rules[kept++] = *new;
	nr_rules = kept;
}

int bs_write_rule(enum bs_set set, struct bs_span glob, struct bs_span module,
		  bool remove, bool apply, struct bs_error *error)
{
	struct rule rule = { set, remove, "", "" };
	struct bs_site_cursor cursor = { 0 };

	if (!module.size || max(glob.size, module.size) >= MAX_GLOB)
		return bs_fail(
			error,
			"\"%.*s:mod:%.*s\" needs a module's name, and each part is at most %d bytes",
			BS_SPAN(glob), BS_SPAN(module), MAX_GLOB - 1);
	if (nr_rules == MAX_RULES)
		return bs_fail(error, "at most %d filters can name modules",
			       MAX_RULES);
	memcpy(rule.glob, glob.text, glob.size);
	/* As in a module's own name, - stands for _. */
	for (size_t i = 0; i < module.size; i++)
		rule.module[i] = module.text[i] == '-' ? '_' : module.text[i];
	cursor.module = bs_span(rule.module);
	if (apply) {
		keep_rule(&rule);
		bs_mark_sites(&cursor, glob, set, remove);
	} else if (is_loaded(rule.module) && !bs_next_site(&cursor, glob)) {
		return bs_fail(error,
			       "no traceable function of %s matches \"%s\"",
			       rule.module, rule.glob);
	}
	return 0;
}

unsigned int bs_clear_rules(unsigned int sets)
{
	unsigned int kept = 0, used = 0;

	for_each_rule(rule) {
		if (sets & BIT(rule->set))
			continue;
		used |= !rule->remove << rule->set;
		rules[kept++] = *rule;
	}
	nr_rules = kept;
	return used;
}

void bs_show_rules(enum bs_set set, struct bs_out *out)
{
	for_each_rule(rule)
		if (rule->set == set && !is_loaded(rule->module))
			bs_printf(out, "%s%s:mod:%s\n", rule->remove ? "!" : "",
				  rule->glob, rule->module);
}

void bs_filter_module(struct bs_module *module)
{
	struct bs_span name = bs_span(module->image.symtab.module);

	/* Stopping the other CPUs can take a turn of a hypervisor's scheduler. */
	if (!nr_rules && !bs_state.active_sets && !bs_state.has_triggers)
		return;
	BS_FREEZE(held);
	bs_drop_triggers(&module->image);
	for_each_rule(rule)
		if (bs_glob(bs_span(rule->module), name))
			bs_mark_sites(
				&(struct bs_site_cursor){ .module = name },
				bs_span(rule->glob), rule->set, rule->remove);
	bs_follow_settings();
}
