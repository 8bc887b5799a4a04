// SPDX-License-Identifier: MIT
/* One printf, fed by a va_list or by any other source of arguments. */
#include <lib/text.h>

#define MAX_WIDTH 1024

static const char *parse_count(const char *p, int *count, bool *is_arg)
{
	*is_arg = *p == '*';
	*count = 0;
	if (*is_arg)
		return p + 1;
	for (; *p >= '0' && *p <= '9'; p++)
		*count = min(*count * 10 + *p - '0', MAX_WIDTH);
	return p;
}

static bool is_alphanumeric(char c)
{
	return (c >= '0' && c <= '9') ||
	       ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

const char *bs_parse_spec(const char *p, unsigned int word_size,
			  struct bs_spec *spec)
{
	*spec = (struct bs_spec){ .precision = -1, .size = sizeof(int) };
	for (;; p++) {
		if (*p == '-')
			spec->left = true;
		else if (*p == '0')
			spec->zero = true;
		else if (*p == '#')
			spec->alternate = true;
		else if (*p == '+' || *p == ' ')
			spec->sign = max(spec->sign, *p);
		else
			break;
	}
	p = parse_count(p, &spec->width, &spec->width_is_arg);
	if (*p == '.')
		p = parse_count(p + 1, &spec->precision,
				&spec->precision_is_arg);

	if (*p == 'h' || *p == 'l') {
		bool twice = p[1] == *p;

		if (*p == 'h')
			spec->size = twice ? 1 : 2;
		else
			spec->size = twice ? 8 : word_size;
		p += 1 + twice;
	} else if (*p == 'z' || *p == 't') {
		spec->size = word_size;
		p++;
	} else if (*p == 'j' || *p == 'L') {
		spec->size = 8;
		p++;
	}

	spec->conversion = *p;
	if (*p && *p++ == 'p') {
		spec->size = word_size;
		/* As in Linux, the letters and digits that follow are its own. */
		if (is_alphanumeric(*p))
			spec->extension = *p;
		while (is_alphanumeric(*p))
			p++;
	}
	return p;
}

static void repeat(struct bs_out *out, char c, long count)
{
	const char *run = c == '0' ? "0000000000000000" : "                ";

	for (; count > 0; count -= 16)
		out->write(out, run, min(count, 16L));
}

static void print_field(struct bs_out *out, const struct bs_spec *spec,
			struct bs_span prefix, long zeros, struct bs_span body)
{
	long padding = spec->width - (long)(prefix.size + body.size) - zeros;

	if (!spec->left)
		repeat(out, ' ', padding);
	if (prefix.size)
		out->write(out, prefix.text, prefix.size);
	repeat(out, '0', zeros);
	out->write(out, body.text, body.size);
	if (spec->left)
		repeat(out, ' ', padding);
}

static void print_text(struct bs_out *out, const struct bs_spec *spec,
		       struct bs_span text)
{
	print_field(out, spec, bs_span(""), 0, text);
}

static void print_integer(struct bs_out *out, const struct bs_spec *spec,
			  u64 value)
{
	char kind = spec->conversion, sign[] = { spec->sign, 0 };
	const char *figures = kind == 'X' ? "0123456789ABCDEF" :
					    "0123456789abcdef";
	char digits[24], *end = digits + sizeof(digits), *p = end;
	const char *prefix = "";
	unsigned int base = 10;
	long zeros;

	value = bs_truncate(value, spec->size);
	if (kind == 'd' || kind == 'i') {
		s64 number = bs_sign_extend(value, spec->size);

		prefix = number < 0 ? "-" : sign;
		value = number < 0 ? -(u64)number : value;
	} else if (kind == 'o') {
		base = 8;
		prefix = spec->alternate && value ? "0" : "";
	} else if (kind != 'u') {
		base = 16;
		if (kind == 'p' || spec->alternate)
			prefix = kind == 'X' ? "0X" : "0x";
	}

	for (; value || (p == end && spec->precision); value /= base)
		*--p = figures[value % base];
	if (spec->zero && !spec->left && spec->precision < 0)
		zeros = spec->width - (long)bs_span(prefix).size - (end - p);
	else
		zeros = spec->precision - (end - p);
	print_field(out, spec, bs_span(prefix), max(zeros, 0L),
		    (struct bs_span){ p, end - p });
}

static void take_star_arguments(struct bs_spec *spec, struct bs_arguments *args)
{
	if (spec->width_is_arg) {
		s64 width = (int)args->number(args, sizeof(int));

		spec->left |= width < 0;
		spec->width = (int)min(max(width, -width), MAX_WIDTH);
	}
	if (spec->precision_is_arg)
		spec->precision = max((int)args->number(args, sizeof(int)), -1);
}

void bs_format(struct bs_out *out, const char *format,
	       struct bs_arguments *args)
{
	for (;;) {
		const char *start = format;
		struct bs_spec spec;
		u64 value;
		char c;

		while (*format && *format != '%')
			format++;
		if (format > start)
			out->write(out, start, format - start);
		if (!*format)
			return;
		start = format;
		format = bs_parse_spec(format + 1, args->word_size, &spec);
		take_star_arguments(&spec, args);

		switch (spec.conversion) {
		case '%':
			out->write(out, "%", 1);
			break;
		case 'c':
			c = (char)args->number(args, sizeof(int));
			print_text(out, &spec, (struct bs_span){ &c, 1 });
			break;
		case 's':
			print_text(out, &spec,
				   args->string(args, spec.precision));
			break;
		case 'd':
		case 'i':
		case 'u':
		case 'o':
		case 'x':
		case 'X':
		case 'p':
			value = args->number(args, spec.size);
			spec.precision = min(spec.precision, MAX_WIDTH);
			if (!spec.extension || spec.extension == 'x')
				print_integer(out, &spec, value);
			else
				args->print_pointer(args, out, spec.extension,
						    value);
			break;
		default:
			/* Its argument's size is unknown, so the rest is too. */
			out->write(out, start, bs_span(start).size);
			return;
		}
	}
}

struct listed {
	struct bs_arguments args;
	va_list list;
};

#define list_of(args_) container_of(args_, struct listed, args)->list

/* NOLINTBEGIN(clang-analyzer-valist.Uninitialized): it loses track of the list. */
static u64 listed_number(struct bs_arguments *args, unsigned int size)
{
	return size > sizeof(int) ? va_arg(list_of(args), u64) :
				    va_arg(list_of(args), unsigned int);
}

static struct bs_span listed_string(struct bs_arguments *args, int precision)
{
	const char *text = va_arg(list_of(args), const char *) ?: "(null)";

	return (struct bs_span){ text, bs_strnlen(text, (size_t)precision) };
}

/* NOLINTEND(clang-analyzer-valist.Uninitialized) */

static void listed_pointer(struct bs_arguments *args, struct bs_out *out,
			   char extension, u64 value)
{
#if __STDC_HOSTED__
	bs_printf(out, "%#llx", value);
#else
	bs_print_pointer(out, extension, value);
#endif
}

void bs_vprintf(struct bs_out *out, const char *format, va_list args)
{
	struct listed listed;

	/* One by one: an initialiser would be copied from data that needs relocating. */
	listed.args.word_size = sizeof(long);
	listed.args.number = listed_number;
	listed.args.string = listed_string;
	listed.args.print_pointer = listed_pointer;
	va_copy(listed.list, args);
	bs_format(out, format, &listed.args);
	va_end(listed.list);
}

void bs_printf(struct bs_out *out, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	bs_vprintf(out, format, args);
	va_end(args);
}

static void buffer_write(struct bs_out *out, const char *text, size_t size)
{
	struct bs_buffer *buffer = container_of(out, struct bs_buffer, out);

	if (buffer->length < buffer->size) {
		size_t kept = min(size, buffer->size - buffer->length - 1);

		memcpy(buffer->text + buffer->length, text, kept);
		buffer->text[buffer->length + kept] = '\0';
	}
	buffer->length += size;
}

struct bs_out *bs_buffer(struct bs_buffer *buffer, char *text, size_t size)
{
	*buffer = (struct bs_buffer){ { buffer_write, false }, text, size, 0 };
	if (size)
		text[0] = '\0';
	return &buffer->out;
}

void bs_set_error(struct bs_error *error, const char *format, ...)
{
	struct bs_buffer buffer;
	va_list args;

	va_start(args, format);
	bs_vprintf(bs_buffer(&buffer, error->text, sizeof(error->text)), format,
		   args);
	va_end(args);
}
