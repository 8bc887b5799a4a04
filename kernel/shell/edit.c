// SPDX-License-Identifier: MIT
/* Line editing, with history and completion of paths. */
#include <kernel/console.h>
#include <kernel/shell/shell.h>

#define CTRL(letter) ((letter)&0x1f)
#define ESCAPE 0x1b
#define RUBOUT 0x7f
#define KEY_DELETE 0x100
#define HISTORY_SIZE 32

struct editor {
	char *line;
	size_t length, cursor;
	unsigned int recalled;
	bool overflowed;
};

static char *history[HISTORY_SIZE];
static unsigned int history_end;

/* A terminal's escape sequences become the control keys that do the same. */
static int read_escape(void)
{
	int c = console_getc(), number = 0;

	if (c != '[' && c != 'O')
		return 0;
	while ((c = console_getc()) >= '0' && c <= ';')
		number = number ?: c;
	switch (c == '~' ? number : c) {
	case 'A':
		return CTRL('P');
	case 'B':
		return CTRL('N');
	case 'C':
		return CTRL('F');
	case 'D':
		return CTRL('B');
	case 'H':
	case '1':
		return CTRL('A');
	case 'F':
	case '4':
		return CTRL('E');
	case '3':
		return KEY_DELETE;
	default:
		return 0;
	}
}

static int read_key(void)
{
	static bool after_return;
	int c = console_getc();

	if (c == '\n' && after_return)
		c = console_getc();
	after_return = c == '\r';
	return c == ESCAPE ? read_escape() : c == '\r' ? '\n' : c;
}

static void move_to(struct editor *e, size_t cursor)
{
	for (; e->cursor > cursor; e->cursor--)
		bs_printf(&console_out, "\b");
	for (; e->cursor < cursor; e->cursor++)
		bs_printf(&console_out, "%c", e->line[e->cursor]);
}

/* Puts @text in place of the characters from @start to @end. */
static void replace(struct editor *e, size_t start, size_t end,
		    struct bs_span text)
{
	size_t old_length = e->length,
	       length = old_length - (end - start) + text.size;

	if (length >= LINE_MAX) {
		e->overflowed = true;
		return;
	}
	move_to(e, start);
	memmove(e->line + start + text.size, e->line + end,
		old_length - end + 1);
	memcpy(e->line + start, text.text, text.size);
	e->length = length;
	move_to(e, length);
	for (; e->cursor < old_length; e->cursor++)
		bs_printf(&console_out, " ");
	move_to(e, start + text.size);
}

static void erase(struct editor *e, size_t start, size_t end)
{
	replace(e, start, end, bs_span(""));
}

static size_t word_start(const struct editor *e, size_t at,
			 const char *separators)
{
	while (at && !strchr(separators, e->line[at - 1]))
		at--;
	return at;
}

static void complete_word(struct editor *e)
{
	size_t path = word_start(e, e->cursor, " >"),
	       name = word_start(e, e->cursor, " >/");
	struct node *node = fs_lookup(
		shell_directory,
		(struct bs_span){ e->line + path, name - path }, FS_EXISTING);
	const struct node *found = NULL;
	struct bs_span common;
	bool unique = true;

	for (node = IS_ERR(node) ? NULL : node->children; node;
	     node = node->next) {
		if (strncmp(node->name, e->line + name, e->cursor - name) != 0)
			continue;
		unique = !found;
		if (unique)
			common = bs_span(node->name);
		while (strncmp(node->name, common.text, common.size) != 0)
			common.size--;
		found = node;
	}
	if (!found)
		return;
	replace(e, name, e->cursor, common);
	if (unique)
		replace(e, e->cursor, e->cursor,
			bs_span(found->is_directory ? "/" : " "));
}

static void recall(struct editor *e, unsigned int entry)
{
	const char *text = entry == history_end ? "" :
						  history[entry % HISTORY_SIZE];

	if (entry > history_end || history_end - entry > HISTORY_SIZE || !text)
		return;
	e->recalled = entry;
	replace(e, 0, e->length, bs_span(text));
}

static void remember(const struct editor *e)
{
	char **slot = &history[history_end++ % HISTORY_SIZE];

	kfree(*slot);
	*slot = kmalloc(e->length + 1, GFP_KERNEL);
	if (*slot)
		memcpy(*slot, e->line, e->length + 1);
}

static void edit(struct editor *e, int key)
{
	size_t left = e->cursor - !!e->cursor,
	       right = min(e->cursor + 1, e->length);
	char c = (char)key;

	switch (key) {
	case CTRL('A'):
		return move_to(e, 0);
	case CTRL('E'):
		return move_to(e, e->length);
	case CTRL('B'):
		return move_to(e, left);
	case CTRL('F'):
		return move_to(e, right);
	case CTRL('P'):
		return recall(e, e->recalled - 1);
	case CTRL('N'):
		return recall(e, e->recalled + 1);
	case CTRL('H'):
	case RUBOUT:
		return erase(e, left, e->cursor);
	case CTRL('D'):
	case KEY_DELETE:
		return erase(e, e->cursor, right);
	case CTRL('U'):
		return erase(e, 0, e->cursor);
	case CTRL('K'):
		return erase(e, e->cursor, e->length);
	case CTRL('W'):
		while (left && e->line[left] == ' ')
			left--;
		return erase(e, word_start(e, left, " "), e->cursor);
	case '\t':
		return complete_word(e);
	default:
		if (key >= ' ')
			replace(e, e->cursor, e->cursor,
				(struct bs_span){ &c, 1 });
	}
}

bool edit_line(char line[LINE_MAX], const char *prompt)
{
	struct editor e = { .line = line, .recalled = history_end };
	int key;

	line[0] = '\0';
	bs_printf(&console_out, "%s", prompt);
	while ((key = read_key()) != '\n' && key != CTRL('C') &&
	       (key != CTRL('D') || e.length))
		edit(&e, key);
	move_to(&e, e.length);
	bs_printf(&console_out, key == CTRL('C') ? "^C\n" : "\n");

	if (e.overflowed)
		bs_printf(&console_out, "sh: a line is at most %d bytes\n",
			  LINE_MAX - 1);
	if (e.overflowed || key != '\n')
		line[0] = '\0';
	else if (e.length)
		remember(&e);
	return key != CTRL('D');
}
