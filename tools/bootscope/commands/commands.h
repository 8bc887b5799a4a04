/* SPDX-License-Identifier: MIT */
/* Each command is given its boots and its options, and returns its exit status. */
#ifndef BOOTSCOPE_COMMANDS_COMMANDS_H
#define BOOTSCOPE_COMMANDS_COMMANDS_H

#include <tools/bootscope/model/load.h>
#include <tools/bootscope/model/text.h>

struct options {
	struct request request;
	bool json, fold, each, serial;
	const char *output, *format, *function, *level, *initcall, *thread;
	long cpu, depth;
	long top; /* 0 unless it is given */
	double min_duration, fail_over;
	const char *arch, *build_folder;
	bool keeps_defaults; /* the default boot parameters, before those given */
	ARRAY(char *) variables; /* NAME=value, for make */
	ARRAY(char *) operands;
};

#define WARNING "Warning: "

/* Unless --top says otherwise, text has ten rows of a list, and JSON has all. */
static inline size_t rows_wanted(const struct options *options)
{
	return (size_t)options->top ?: options->json ? SIZE_MAX : 10;
}

int command_report(const struct boot *boot, const struct options *options);
int command_graph(const struct boot *boot, const struct options *options);
int command_why(const struct boot *boot, const struct options *options);
int command_path(const struct boot *boot, const struct options *options);
int command_last(const struct boot *boot, const struct options *options);
/* @old is NULL unless there are two boots to compare. */
int command_export(const struct boot *old, const struct boot *boot,
		   const struct options *options);
void write_page(const struct boot *old, const struct boot *boot,
		const struct options *options);
int command_diff(const struct boot *old, const struct boot *new,
		 const struct options *options);
int command_run(const struct options *options);
int command_check(const struct options *options);

/* These refuse a wrong call before any log is read. */
void check_export(const struct options *options);
void check_diff(const struct options *options);

#endif
