// SPDX-License-Identifier: MIT
/* A filter is read anew for each event. The messages are those of Linux. */
#include <kernel/tracing/fields.h>

#define MAX_NESTING 16

static BS_NOTRACE bool is_in_name(char c)
{
	return c == '_' || (c >= '0' && c <= '9') ||
	       ((c | 32) >= 'a' && (c | 32) <= 'z');
}

BS_NOTRACE bool next_field(const char **format, struct field *field)
{
	const char *start = *format;

	for (const char *p = start, *name; *p;) {
		if (*p++ != '%')
			continue;
		field->argument += !!field->spec.conversion;
		*format = bs_parse_spec(p, sizeof(long), &field->spec);
		if (field->spec.conversion == '%' || !field->spec.conversion) {
			field->spec.conversion = 0;
			p = *format;
			continue;
		}
		field->argument += field->spec.width_is_arg +
				   field->spec.precision_is_arg;
		p -= p - start >= 3 && p[-2] == 'x' && p[-3] == '0' ? 3 : 1;
		for (name = p > start && p[-1] == '=' ? --p : start;
		     name > start && is_in_name(name[-1]);)
			name--;
		field->name = (struct bs_span){ name,
						*p == '=' ? p - name : 0 };
		return true;
	}
	return false;
}

BS_NOTRACE unsigned int field_size(const struct field *field)
{
	return field->spec.conversion == 'p' ? sizeof(long) :
	       field->spec.conversion == 'c' ? 1 :
					       field->spec.size;
}

BS_NOTRACE bool field_is_signed(const struct field *field)
{
	return field->spec.conversion == 'd' || field->spec.conversion == 'i';
}

struct parser {
	const char *at, *error;
	const struct occurrence *event;
	unsigned int depth;
};

struct value {
	bool is_text, is_signed;
	u64 number;
	struct bs_span text;
};

static BS_NOTRACE bool fail(struct parser *p, const char *at, const char *error)
{
	if (!p->error) {
		p->error = error;
		p->at = at;
	}
	return false;
}

static BS_NOTRACE bool take(struct parser *p, const char *token)
{
	struct bs_span rest;

	while (!p->error && *p->at && (u8)*p->at <= ' ')
		p->at++;
	rest = bs_span(p->at);
	if (p->error || !bs_skip_prefix(&rest, token))
		return false;
	p->at = rest.text;
	return true;
}

static BS_NOTRACE bool find_value(const struct occurrence *event,
				  struct bs_span name, struct value *value)
{
	const char *format = event->format;
	struct field field = { .argument = 0 };

	while (next_field(&format, &field)) {
		u64 raw = event->args && field.argument < 16 ?
				  event->args[field.argument] :
				  0;

		if (field.name.size != name.size ||
		    memcmp(field.name.text, name.text, name.size) != 0)
			continue;
		*value = (struct value){ field.spec.conversion == 's',
					 field_is_signed(&field),
					 0,
					 { "", 0 } };
		if (!value->is_text)
			value->number =
				value->is_signed ?
					(u64)bs_sign_extend(
						raw, field_size(&field)) :
					bs_truncate(raw, field_size(&field));
		else if (raw)
			value->text = (struct bs_span){
				(const char *)(unsigned long)raw,
				bs_strnlen(
					(const char *)(unsigned long)raw,
					field.spec.precision_is_arg ?
						(size_t)event
							->args[field.argument -
							       1] :
						(size_t)field.spec.precision)
			};
		return true;
	}
	*value = (struct value){
		bs_span_is(name, "comm") || bs_span_is(name, "COMM"), true,
		bs_span_is(name, "common_pid") ? event->pid : event->cpu,
		bs_span(event->comm ?: "")
	};
	return value->is_text || bs_span_is(name, "common_pid") ||
	       bs_span_is(name, "common_cpu") || bs_span_is(name, "cpu") ||
	       bs_span_is(name, "CPU");
}

static BS_NOTRACE struct bs_span take_operand(struct parser *p)
{
	char quote = take(p, "\"") ? '"' : take(p, "'") ? '\'' : 0;
	const char *start = p->at, *end = start;

	while (*end && (quote ? *end != quote :
				(u8)*end > ' ' && *end != ')' && *end != '&' &&
					*end != '|'))
		end++;
	if (quote ? !*end : end == start)
		fail(p, start,
		     quote ? "Missing matching quote" :
			     "Missing field name and/or value");
	else
		p->at = end + !!quote;
	return (struct bs_span){ start, end - start };
}

static BS_NOTRACE bool compare(struct parser *p)
{
	enum {
		EQUAL,
		UNEQUAL,
		AT_MOST,
		AT_LEAST,
		LESS,
		MORE,
		BITS,
		GLOB,
		NONE
	};
	static const char *const signs[] = { "==", "!=", "<=", ">=",
					     "<",  ">",	 "&",  "~" };
	struct bs_span name = { p->at, 0 }, operand;
	const char *sign_at, *operand_at;
	unsigned int sign = EQUAL;
	struct value value;
	bool is_negative;
	u64 number;
	int order;

	for (; is_in_name(*p->at); p->at++)
		name.size++;
	if (!name.size)
		return fail(p, p->at, "Missing field name and/or value");
	take(p, "");
	sign_at = p->at;
	while (sign < NONE && !take(p, signs[sign]))
		sign++;
	if (sign == NONE)
		return fail(p, sign_at, "Invalid operator");
	if (!find_value(p->event, name, &value))
		return fail(p, sign_at, "Field not found");
	if (value.is_text ? sign > UNEQUAL && sign != GLOB : sign == GLOB)
		return fail(p, sign_at, "Illegal operation for field type");
	operand = take_operand(p);
	operand_at = operand.text;
	if (value.is_text)
		return sign == GLOB ?
			       bs_glob(operand, value.text) :
			       (operand.size == value.text.size &&
				!memcmp(operand.text, value.text.text,
					operand.size)) == (sign == EQUAL);
	is_negative = bs_skip_prefix(&operand, "-");
	if (!bs_parse_number(operand, &number) ||
	    (is_negative && !value.is_signed))
		return fail(p, operand_at, "Illegal integer value");
	number = is_negative ? -number : number;
	order = value.number == number ? 0 :
		(value.is_signed ? (s64)value.number < (s64)number :
				   value.number < number) ?
					 -1 :
					 1;
	return (const bool[]){ !order,
			       order,
			       order <= 0,
			       order >= 0,
			       order<0, order> 0,
			       value.number & number }[sign];
}

static BS_NOTRACE bool any_of(struct parser *p);

static BS_NOTRACE bool term(struct parser *p)
{
	bool is_negated = false, result;
	const char *open;

	while (take(p, "!"))
		is_negated = !is_negated;
	open = p->at;
	if (!take(p, "("))
		return !p->error && compare(p) != is_negated;
	if (++p->depth > MAX_NESTING)
		return fail(p, open, "Too many terms in predicate expression");
	result = any_of(p);
	p->depth--;
	return take(p, ")") ? result != is_negated :
			      fail(p, open, "Too many '('");
}

static BS_NOTRACE bool any_of(struct parser *p)
{
	bool any = false;

	do {
		bool all = term(p);

		while (take(p, "&&"))
			all &= term(p);
		any |= all;
	} while (take(p, "||"));
	return any;
}

BS_NOTRACE int run_filter(const char **filter, const struct occurrence *event,
			  const char **error)
{
	struct parser p = { *filter, NULL, event, 0 };
	bool result = any_of(&p);

	if (*p.at)
		fail(&p, p.at,
		     *p.at == ')' ? "Too few '('" : "Invalid operator");
	*filter = p.at;
	*error = p.error;
	return p.error ? -1 : result;
}
