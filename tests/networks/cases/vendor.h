/* An installed library, whose names begin as some of libc's do. */
#pragma GCC system_header

int stream_send(int value) __asm__("putchar");
