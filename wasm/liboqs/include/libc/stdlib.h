#include <stddef.h>
#define exit(status) __builtin_trap()
