/* Says what a program has done wrong. */
#ifndef STANDIN_FAULTS_HH
#define STANDIN_FAULTS_HH

namespace standin {

/* The instruction behind the latest checked access. */
extern const void *accessing_code;

/* Stops the program, with a sentence whose subject is the running thread. */
[[noreturn]] __attribute__((format(printf, 1, 2))) void fault(const char *format, ...);
/* For an access that the running thread has no right to. */
[[noreturn]] void bad_access(const void *address);

/* From now on, a segmentation fault in a kernel or on device memory comes with a message. */
void explain_faults();

} // namespace standin

#endif
