// SPDX-License-Identifier: MIT
/* What a boot loader asks of Mbed TLS, on the library's own test certificates. */
#include <bootscope.h>
#include <mbedtls/certs.h>
#include <mbedtls/cipher.h>
#include <mbedtls/ctr_drbg.h>
#include <mbedtls/entropy.h>
#include <mbedtls/hkdf.h>
#include <mbedtls/x509_crt.h>

static const unsigned char key[32] = "any thirty-two bytes will do";

static int loader_check_chain(void)
{
	static mbedtls_x509_crt root, leaf;
	uint32_t flaws;

	return mbedtls_x509_crt_parse(&root, (const void *)mbedtls_test_ca_crt_rsa_sha256_pem, mbedtls_test_ca_crt_rsa_sha256_pem_len) ?:
		       mbedtls_x509_crt_parse_der(&leaf, mbedtls_test_srv_crt_rsa_sha256_der, mbedtls_test_srv_crt_rsa_sha256_der_len) ?:
		       mbedtls_x509_crt_verify(&leaf, &root, NULL, "localhost",
					       &flaws, NULL, NULL);
}
device_initcall(loader_check_chain);

static int loader_encrypt(void)
{
	static mbedtls_cipher_context_t cipher;
	unsigned char derived[32], sealed[64];
	size_t size;

	return mbedtls_hkdf(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), NULL, 0, key, sizeof(key), NULL, 0, derived, sizeof(derived)) ?:
		       mbedtls_cipher_setup(&cipher, mbedtls_cipher_info_from_type(MBEDTLS_CIPHER_AES_256_GCM)) ?:
		       mbedtls_cipher_setkey(&cipher, derived, 256, MBEDTLS_ENCRYPT) ?:
		       mbedtls_cipher_auth_encrypt_ext(
			       &cipher, key, 12, NULL, 0, key, sizeof(key),
			       sealed, sizeof(sealed), &size, 16);
}
device_initcall(loader_encrypt);

static int read_noise(void *unused, unsigned char *to, size_t room,
		      size_t *size)
{
	*size = room < sizeof(key) ? room : sizeof(key);
	memcpy(to, key, *size);
	return 0;
}

static int loader_seed(void)
{
	static mbedtls_entropy_context entropy;
	static mbedtls_ctr_drbg_context generator;
	unsigned char bytes[16];

	mbedtls_entropy_init(&entropy);
	return mbedtls_entropy_add_source(&entropy, read_noise, NULL, 32, MBEDTLS_ENTROPY_SOURCE_STRONG) ?:
		       mbedtls_ctr_drbg_seed(&generator, mbedtls_entropy_func, &entropy, NULL, 0) ?:
		       mbedtls_ctr_drbg_random(&generator, bytes,
					       sizeof(bytes));
}
device_initcall(loader_seed);
