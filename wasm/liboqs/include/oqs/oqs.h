/* liboqs' umbrella header without its run-time registry of algorithms, which the wrapper does not use. */
#include <oqs/common.h>
#include <oqs/rand.h>
#include <oqs/sha2_ops.h>
#include <oqs/sha3_ops.h>
#include <oqs/sha3x4_ops.h>
