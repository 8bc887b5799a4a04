/* SPDX-License-Identifier: MIT */
#ifndef KERNEL_SHA256_H
#define KERNEL_SHA256_H

#include <lib/base.h>

#define SHA256_WORDS 8

void sha256(const void *data, size_t size, u32 digest[SHA256_WORDS]);

#endif
