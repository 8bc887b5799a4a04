// SPDX-License-Identifier: MIT
/* A finding as JSON. */
#include <tools/bootscope/commands/why.h>

static void end_finding(const struct boot *boot)
{
	printf(", \"lacks\": ");
	put_lacks(stdout, boot, BEARING_LACKS);
	printf("}");
}

void put_bare_finding(const struct boot *boot)
{
	printf("{\"initcall\": null, \"errno\": null, \"origin\": null, \"chain\": [], \"other_origins\": [], \"cause\": null, \"certain\": false");
	if (has_stopped(boot)) {
		printf(", \"stopped\": ");
		show_stop(boot, true);
	}
	end_finding(boot);
}

static void put_names(const struct why *w, const char *key,
		      const struct candidates *list)
{
	printf(", \"%s\": [", key);
	for (size_t i = 0; i < list->count; i++) {
		printf(i ? ", " : "");
		put_json(stdout, label_of(w, list->at[i]));
	}
	printf("]");
}

static void put_origins(const struct why *w, const struct link *first)
{
	struct candidates others = { .count = 0 };

	put_member("origin",
		   first ? label_of(w, origin_of(&w->causes, first)) : NULL);
	printf(", \"chain\": [");
	for (const struct link *link = first; link;
	     link = link_at(&w->causes, link->source)) {
		printf(link == first ? "" : ", ");
		put_json(stdout, label_of(w, link));
		for (size_t i = 0; i < MAX_RIVALS && link->rivals[i]; i++)
			if (is_other_origin(
				    link, link_at(&w->causes, link->rivals[i])))
				add_candidate(
					&others,
					origin_of(&w->causes,
						  link_at(&w->causes,
							  link->rivals[i])));
	}
	printf("]");
	put_names(w, "other_origins", &others);
}

static u32 pid_of(const struct boot *boot, u32 index)
{
	EACH_THREAD(thread, boot)
		if (thread->index == index)
			return thread->pid;
	return 0;
}

static void put_cause(const struct why *w, const struct finding *finding)
{
	const struct link *first = link_at(&w->causes, finding->link);
	struct candidates list = first ? candidates_for(w, finding) :
					 (struct candidates){ .count = 0 };
	char *doubt = first ? doubt_text(w, finding) : NULL;

	put_member("cause", first ? label_of(w, list.at[0]) : NULL);
	put_member("line", first ? line_of(w, list.at[0]) : NULL);
	printf(", \"certain\": %s", first && !doubt ? "true" : "false");
	put_names(w, "candidates", &list);
	put_member("doubt", doubt);
	put_member(
		"may_follow",
		finding->may_follow ?
			label_of(w, link_at(&w->causes, finding->may_follow)) :
			NULL);
	printf(",\n  \"calls\": [");
	for (const struct link *link = first; link;
	     link = below(&w->causes, link)) {
		printf(link == first ? "{\"name\": " : ", {\"name\": ");
		put_json(stdout, label_of(w, link));
		put_member("result", result_text(w, link));
		printf(", \"start_ns\": %llu, \"thread\": %u, \"pid\": %u, \"depth\": %u}",
		       ticks_to_ns(w->boot, link->start), link->thread,
		       pid_of(w->boot, link->thread), link->depth);
	}
	printf("]");
	free(doubt);
}

void put_finding(const struct why *w, const struct finding *finding)
{
	const struct link *first = link_at(&w->causes, finding->link);
	const struct step *step = &finding->step;
	const struct boot *boot = w->boot;
	const struct stage *stage = stage_at(
		boot,
		step->start + (max(step->end, step->start) - step->start) / 2);
	size_t function = function_at(boot, step->ip);

	printf("{\"initcall\": ");
	put_json(stdout, label_at(boot, step->ip));
	printf(step->finished ? ", \"errno\": %d" : ", \"errno\": null",
	       step->result);
	put_member("error",
		   error_name(boot, first ? namer_of(w, first) : function,
			      step->result));
	put_origins(w, first);
	put_cause(w, finding);
	put_member("failed_before", failed_before(w, finding));
	put_member("program", program_name(program_of(boot, function)));
	put_member("level", stage ? stage->name : NULL);
	printf(", \"count\": %llu, \"deep\": %s", finding->count,
	       finding->is_deep ? "true" : "false");
	if (!step->finished && has_stopped(boot)) {
		printf(", \"stopped\": ");
		show_stop(boot, true);
	}
	end_finding(boot);
}
