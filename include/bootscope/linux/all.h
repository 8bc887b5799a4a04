/* SPDX-License-Identifier: MIT */
/*
 * What each <linux/NAME.h> leads to. Other code has its own swap() or list_add(),
 * so <bootscope.h> alone does not have these.
 */
#ifndef BOOTSCOPE_LINUX_ALL_H
#define BOOTSCOPE_LINUX_ALL_H

#include <bootscope.h>

#ifndef BOOTSCOPE_NO_DRIVER_NAMES
#include <bootscope/linux/atomic.h>
#include <bootscope/linux/list.h>
#include <bootscope/linux/numbers.h>
#include <bootscope/linux/shorthands.h>
#endif

#endif
