/* SPDX-License-Identifier: MIT */
/* A ring of links, one of which stands for the list and is in no element. */
#ifndef BOOTSCOPE_LINUX_LIST_H
#define BOOTSCOPE_LINUX_LIST_H

#include <lib/base.h>

struct list_head {
	struct list_head *next, *prev;
};

#define LIST_HEAD_INIT(name)     \
	{                        \
		&(name), &(name) \
	}
#define LIST_HEAD(name) struct list_head name = LIST_HEAD_INIT(name)

static __always_inline void __list_join(struct list_head *left,
					struct list_head *right)
{
	right->prev = left;
	WRITE_ONCE(left->next, right);
}

static __always_inline void INIT_LIST_HEAD(struct list_head *list)
{
	__list_join(list, list);
}

static __always_inline bool list_empty(const struct list_head *list)
{
	return READ_ONCE(list->next) == list;
}

static __always_inline void list_add(struct list_head *link,
				     struct list_head *after)
{
	__list_join(link, after->next);
	__list_join(after, link);
}

static __always_inline void list_del_init(struct list_head *link)
{
	__list_join(link->prev, link->next);
	INIT_LIST_HEAD(link);
}

#define list_add_tail(link, list) list_add(link, (list)->prev)
#define list_del list_del_init
#define list_entry container_of
#define list_first_entry(list, type, member) \
	list_entry((list)->next, type, member)
#define list_next_entry(item, member) \
	list_first_entry(&(item)->member, __typeof__(*(item)), member)

#define list_for_each_entry(item, list, member)                            \
	for ((item) = list_first_entry(list, __typeof__(*(item)), member); \
	     &(item)->member != (list);                                    \
	     (item) = list_next_entry(item, member))
/* The body may take @item off the list. */
#define list_for_each_entry_safe(item, following, list, member)            \
	for ((item) = list_first_entry(list, __typeof__(*(item)), member); \
	     &(item)->member != (list) &&                                  \
	     ((following) = list_next_entry(item, member));                \
	     (item) = (following))

#endif
