/* SPDX-License-Identifier: MIT */
/* A boot in the formats of other programs. */
#ifndef BOOTSCOPE_EXPORT_EXPORT_H
#define BOOTSCOPE_EXPORT_EXPORT_H

#include <tools/bootscope/model/text.h>

void export_json(const struct boot *boot, FILE *file);
void export_folded(const struct boot *boot, FILE *file);
void export_dat(const struct boot *boot, FILE *file);
/* The members of a JSON object, which page/types.d.ts describes. */
void export_page_data(const struct boot *boot, FILE *file);

#endif
