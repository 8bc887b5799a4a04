// SPDX-License-Identifier: MIT
/* Events' layouts, as Linux's tools parse them. No file here has records in that form. */
#include <kernel/tracing/events.h>
#include <kernel/tracing/fields.h>

#define COMMON_SIZE 8

static void put_field(struct bs_out *out, const char *declaration,
		      size_t offset, size_t size, bool is_signed)
{
	bs_printf(out, "\tfield:%s;\toffset:%zu;\tsize:%zu;\tsigned:%d;\n",
		  declaration, offset, size, is_signed);
}

static void show_header_page(const struct file *file, struct bs_out *out)
{
	put_field(out, " u64 timestamp", 0, 8, false);
	put_field(out, " local_t commit", 8, sizeof(long), true);
	put_field(out, " int overwrite", 8, 1, true);
	put_field(out, " char data", 8 + sizeof(long),
		  PAGE_SIZE - 8 - sizeof(long), false);
}

static void show_header_event(const struct file *file, struct bs_out *out)
{
	bs_printf(out, "\ttype_len    :    5 bits\n"
		       "\ttime_delta  :   27 bits\n"
		       "\tarray       :   32 bits\n");
}

/* A file with no event gets the number after the last. */
void show_id(const struct file *file, struct bs_out *out)
{
	unsigned int id = 1;

	for (const struct bs_event_type_info *event = NULL;
	     (event = bs_next_event(event)) != event_of(file);)
		id++;
	bs_printf(out, "%u\n", id);
}

static const char *name_of(const struct field *field)
{
	static char name[64];

	if (field->name.size)
		snprintf(name, sizeof(name), "%.*s", BS_SPAN(field->name));
	else
		snprintf(name, sizeof(name), "arg%u", field->argument + 1);
	return name;
}

static const char *type_of(const struct field *field)
{
	static const char *const integers[][2] = { { "u8", "s8" },
						   { "u16", "s16" },
						   { "unsigned int", "int" },
						   { "u64", "s64" } };

	return field->spec.conversion == 's' ?
		       "__data_loc char[]" :
	       field->spec.conversion == 'p' ?
		       "void *" :
		       integers[__builtin_ctz(field_size(field))]
			       [field_is_signed(field)];
}

static void put_fields(struct bs_out *out, const char *format)
{
	struct field field = { .argument = 0 };
	size_t offset = COMMON_SIZE;
	char declaration[96];

	while (next_field(&format, &field)) {
		size_t size = field.spec.conversion == 's' ? 4 :
							     field_size(&field);

		snprintf(declaration, sizeof(declaration), "%s %s",
			 type_of(&field), name_of(&field));
		offset = ALIGN(offset, size);
		put_field(out, declaration, offset, size,
			  field_is_signed(&field));
		offset += size;
	}
}

static void begin_format(const struct file *file, const char *name,
			 struct bs_out *out)
{
	bs_printf(out, "name: %s\nID: ", name);
	show_id(file, out);
	bs_printf(out, "format:\n");
	put_field(out, "unsigned short common_type", 0, 2, false);
	put_field(out, "unsigned char common_flags", 2, 1, false);
	put_field(out, "unsigned char common_preempt_count", 3, 1, false);
	put_field(out, "int common_pid", 4, 4, true);
	bs_printf(out, "\n");
}

void show_format(const struct file *file, struct bs_out *out)
{
	const struct bs_message_site *site = event_of(file)->site;
	struct field field = { .argument = 0 };

	begin_format(file, site->origin, out);
	put_fields(out, site->format);
	bs_printf(out, "\nprint fmt: \"");
	for (const char *p = site->format; *p; p++)
		bs_printf(out,
			  *p == '\n'		  ? "\\n" :
			  *p == '"' || *p == '\\' ? "\\%c" :
						    "%c",
			  *p);
	bs_printf(out, "\"");
	for (const char *format = site->format; next_field(&format, &field);)
		bs_printf(out,
			  field.spec.conversion == 's' ? ", __get_str(%s)" :
							 ", REC->%s",
			  name_of(&field));
	bs_printf(out, "\n");
}

static void show_marker_format(const struct file *file, struct bs_out *out)
{
	begin_format(file, "print", out);
	put_field(out, "unsigned long ip", COMMON_SIZE, sizeof(long), false);
	put_field(out, "char buf[]", COMMON_SIZE + sizeof(long), 0, false);
	bs_printf(out,
		  "\nprint fmt: \"%%ps: %%s\", (void *)REC->ip, REC->buf\n");
}

int add_layout_files(void)
{
	static const struct file files[] = {
		{ TRACING "/events", "header_page", show_header_page, NULL, 0 },
		{ TRACING "/events", "header_event", show_header_event, NULL,
		  0 },
		{ TRACING "/events/ftrace/print", "format", show_marker_format,
		  NULL, 0 },
	};
	int error = 0;

	for (size_t i = 0; i < ARRAY_SIZE(files) && !error; i++)
		error = fs_add(&files[i]);
	return error;
}
