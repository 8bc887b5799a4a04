// SPDX-License-Identifier: MIT
/* SHA-256, as FIPS 180-4 defines it. */
#include <lib/bytes.h>
#include <kernel/sha256.h>

#define BLOCK_SIZE 64
#define ROUNDS 64

static const u32 initial[SHA256_WORDS] = { 0x6a09e667, 0xbb67ae85, 0x3c6ef372,
					   0xa54ff53a, 0x510e527f, 0x9b05688c,
					   0x1f83d9ab, 0x5be0cd19 };

static const u32 round_constants[ROUNDS] = {
	0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1,
	0x923f82a4, 0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3,
	0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786,
	0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
	0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147,
	0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13,
	0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b,
	0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
	0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a,
	0x5b9cca4f, 0x682e6ff3, 0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208,
	0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2
};

static __always_inline u32 ror(u32 x, unsigned int n)
{
	return x >> n | x << (32 - n);
}

static __always_inline void sha256_block(u32 *state, const u8 *block)
{
	u32 a = state[0], b = state[1], c = state[2], d = state[3];
	u32 e = state[4], f = state[5], g = state[6], h = state[7];
	u32 w[ROUNDS];

	for (size_t i = 0; i < 16; i++)
		w[i] = get_be32(block + 4 * i);
	for (size_t i = 16; i < ROUNDS; i++) {
		u32 x = w[i - 15], y = w[i - 2];

		w[i] = w[i - 16] + (ror(x, 7) ^ ror(x, 18) ^ x >> 3) +
		       w[i - 7] + (ror(y, 17) ^ ror(y, 19) ^ y >> 10);
	}
	for (size_t i = 0; i < ROUNDS; i++) {
		u32 t1 = h + (ror(e, 6) ^ ror(e, 11) ^ ror(e, 25)) +
			 ((e & f) ^ (~e & g)) + round_constants[i] + w[i];
		u32 t2 = (ror(a, 2) ^ ror(a, 13) ^ ror(a, 22)) +
			 ((a & b) ^ (a & c) ^ (b & c));

		h = g, g = f, f = e, e = d + t1;
		d = c, c = b, b = a, a = t1 + t2;
	}
	state[0] += a, state[1] += b, state[2] += c, state[3] += d;
	state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

static void sha256_blocks(u32 *state, const u8 *data, size_t size)
{
	for (size_t at = 0; at < size; at += BLOCK_SIZE)
		sha256_block(state, data + at);
}

void sha256(const void *data, size_t size, u32 digest[SHA256_WORDS])
{
	size_t rest = size % BLOCK_SIZE,
	       tail_size = ALIGN(rest + 9, BLOCK_SIZE);
	u8 tail[2 * BLOCK_SIZE] = { 0 };

	memcpy(digest, initial, sizeof(initial));
	sha256_blocks(digest, data, size - rest);
	memcpy(tail, (const u8 *)data + size - rest, rest);
	tail[rest] = 0x80;
	put_be(tail + tail_size - 8, 8, (u64)size * 8);
	sha256_blocks(digest, tail, tail_size);
}
