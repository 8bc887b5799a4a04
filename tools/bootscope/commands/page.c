// SPDX-License-Identifier: MIT
/* One offline page: the files of page/, with the other commands' JSON in it. */
#include <tools/bootscope/commands/commands.h>
#include <tools/bootscope/export/export.h>

#define TEXT(text) ".ascii \"" text "\"\n"
#define PART(name) ".incbin \"tools/bootscope/page/" name "\"\n"

/* clang-format off */
__asm__(".section .rodata\n"
	"page_head:\n" PART("body.html") TEXT("<style>") PART("style.css")
	TEXT("</style><script id=data type=application/json>") ".byte 0\n"
	"page_tail:\n" TEXT("</script><script>")
	PART("text.js") PART("model.js") PART("decode.js") PART("view.js") PART("draw.js")
	PART("search.js") PART("details.js") PART("input.js") PART("flame.js")
	PART("tables.js") PART("main.js")
	TEXT("</script></html>\\n") ".byte 0\n"
	".previous");
/* clang-format on */
extern const char page_head[], page_tail[];

static void put_answer(const char *key, const struct boot *boot,
		       int (*answer)(const struct boot *,
				     const struct options *))
{
	printf(",\n\"%s\": ", key);
	answer(boot, &(struct options){ .json = true });
}

void write_page(const struct boot *old, const struct boot *boot,
		const struct options *options)
{
	char **logs = options->operands.at;

	printf("%s{", page_head);
	export_page_data(boot, stdout);
	put_member("log", basename(logs[!!old]));
	put_answer("report", boot, command_report);
	put_answer("why", boot, command_why);
	put_answer("path", boot, command_path);
	if (old) {
		put_member("old_log", basename(logs[0]));
		put_answer("old_report", old, command_report);
		printf(",\n\"diff\": ");
		command_diff(
			old, boot,
			&(struct options){ .json = true, .fail_over = -1 });
	}
	printf("}%s", page_tail);
}
