/* Stands in for the header that liboqs' CMake build writes: portable code only, no threads, no OpenSSL. */
#define OQS_EMBEDDED_BUILD 1
