/* SPDX-License-Identifier: MIT */
/* Printing and matching text without a C library. Guest and host share it. */
#ifndef LIB_TEXT_H
#define LIB_TEXT_H

#include <lib/numbers.h>

/* Keeps what fits, always terminated; @length counts all that was written. */
struct bs_buffer {
	struct bs_out out;
	char *text;
	size_t size, length;
};

/* A piece of a longer string. Print one with "%.*s" and BS_SPAN(). */
struct bs_span {
	const char *text;
	size_t size;
};
#define BS_SPAN(span) (int)(span).size, (span).text

/* One conversion of a format. */
struct bs_spec {
	bool left, zero, alternate, width_is_arg, precision_is_arg;
	char sign, conversion, extension;
	int width, precision; /* the precision is -1 if there is none */
	unsigned int size; /* of the integer */
};

/* Parses what follows a %, and returns what follows that. */
const char *bs_parse_spec(const char *format, unsigned int word_size,
			  struct bs_spec *spec);

/* How many numbers a conversion takes, before its string if it has one. */
static __always_inline size_t bs_numbers_for(const struct bs_spec *spec)
{
	return spec->width_is_arg + spec->precision_is_arg +
	       (spec->conversion != 's' && spec->conversion != '%');
}

/* Where a format's arguments come from, and the machine that they are of. */
struct bs_arguments {
	unsigned int word_size;
	u64 (*number)(struct bs_arguments *args, unsigned int size);
	struct bs_span (*string)(struct bs_arguments *args, int precision);
	void (*print_pointer)(struct bs_arguments *args, struct bs_out *out,
			      char extension, u64 value);
};

/* printf without floating point; %ps is a symbol, %pS with offset and size. */
void __printf(2, 3) bs_printf(struct bs_out *out, const char *format, ...);
void bs_vprintf(struct bs_out *out, const char *format, va_list args);
void bs_format(struct bs_out *out, const char *format,
	       struct bs_arguments *args);
/* Prints a %p that has an @extension. A freestanding program has to define it. */
void bs_print_pointer(struct bs_out *out, char extension, u64 value);
struct bs_out *bs_buffer(struct bs_buffer *buffer, char *text, size_t size);
void __printf(2, 3)
	bs_set_error(struct bs_error *error, const char *format, ...);
/* A macro, so that compilers see which paths fail. */
#define bs_fail(...)                       \
	({                                 \
		bs_set_error(__VA_ARGS__); \
		-1;                        \
	})

#define BS_MAX_DIGITS 20

/* Writes @value so that it ends at @end, and returns where it begins. */
static __always_inline char *bs_digits(char *end, u64 value, unsigned int base)
{
	do
		*--end = "0123456789abcdef"[value % base];
	while (value /= base);
	return end;
}

size_t bs_strnlen(const char *text, size_t limit);
/* Copies what fits of @text, which may be NULL, and clears the rest of @size. */
void bs_copy_text(char *to, size_t size, const char *text);
/* Turns control characters, which a terminal would obey, into question marks. */
void bs_make_printable(char *text);
struct bs_span bs_span(const char *text);
bool bs_span_is(struct bs_span span, const char *text);
/* The index of @name, or -1. */
int bs_find_name(struct bs_span name, const char *const *names, int count);
/* Returns what precedes the first @separator, and leaves what follows it. */
struct bs_span bs_split(struct bs_span *span, char separator);
bool bs_skip_prefix(struct bs_span *span, const char *prefix);
/* Decimal, or hex after 0x; all of @span, and without overflow. */
bool bs_parse_number(struct bs_span span, u64 *value);
/* With *, ? and [a-z]. */
bool bs_glob(struct bs_span pattern, struct bs_span text);
/* Words are separated by white space or commas. */
bool bs_next_word(const char **list, struct bs_span *word);

#define bs_for_each_word(word, list) \
	for (const char *rest_ = (list); bs_next_word(&rest_, &(word));)

#endif
