// SPDX-License-Identifier: MIT
/* What in an image cannot be traced, or would break. */
#include <tools/bootscope/commands/commands.h>
#include <tools/lib/faults.h>
#include <tools/lib/types.h>

static void print_text(const struct image *image, const struct faults *faults,
		       size_t count)
{
	if (faults->way_in)
		printf("%zu of %zu functions can be traced, by %s\n",
		       faults->traceable, image->nr_functions, faults->way_in);
	for (enum fault fault = 0; fault < NR_FAULTS; fault++) {
		char *line = fault_line(faults, fault);

		if (faults->of[fault].found)
			printf("\n%sProblem:%s %s\nCure: %s\n", style(RED),
			       style(PLAIN), line, fault_texts[fault].cure);
		free(line);
	}
	if (faults->lacks_pads)
		printf("Note: the code has landing pads, and the library has none. If BTI or IBT is enforced,"
		       " build the library with KCFLAGS=-mbranch-protection=bti or -fcf-protection=branch\n");
	if (!count)
		printf("No problem was found\n");
}

static void print_json(const struct image *image, const struct faults *faults)
{
	const char *comma = "";

	printf("{\"functions\": %zu, \"traceable\": %zu, \"problems\": [",
	       image->nr_functions, faults->traceable);
	for (enum fault fault = 0; fault < NR_FAULTS; fault++) {
		const struct finding *finding = &faults->of[fault];

		if (!finding->found)
			continue;
		printf("%s\n {\"kind\": \"%s\", \"problem\": ", comma,
		       fault_texts[fault].kind);
		put_json(stdout, fault_texts[fault].problem);
		printf(", \"cure\": ");
		put_json(stdout, fault_texts[fault].cure);
		printf(", \"names\": [");
		EACH(name, finding->names) {
			printf(name == finding->names.at ? "" : ", ");
			put_json(stdout, *name);
		}
		printf("]}");
		comma = ",";
	}
	printf("]}\n");
}

int command_check(const struct options *options)
{
	static struct image image = { .failure_status = EXIT_UNUSABLE };
	static struct faults faults;
	GElf_Ehdr header;
	size_t count = 0;

	image_read(&image, *options->operands.at, false);
	if (gelf_getehdr(image.elf, &header)->e_type != ET_EXEC &&
	    header.e_type != ET_DYN)
		errx(EXIT_UNUSABLE, "%s is not a linked image", image.path);
	read_types(&image);
	find_faults(&image, &faults);
	for (enum fault fault = 0; fault < NR_FAULTS; fault++)
		count += faults.of[fault].found;
	if (options->json)
		print_json(&image, &faults);
	else
		print_text(&image, &faults, count);
	return count != 0;
}
