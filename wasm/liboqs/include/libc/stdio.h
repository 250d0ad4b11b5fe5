/* liboqs prints only before it exits. */
#define fprintf(...) ((void)0)
