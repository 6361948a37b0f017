/* What every call of the API goes through: one lock, and CUDA's rules for errors. */
#ifndef STANDIN_CALLS_HH
#define STANDIN_CALLS_HH

#include <standin/api.cuh>

#include <functional>

namespace standin {

extern thread_local int current_device;

/* Runs `body`, unless the call fails before it gets that far. */
cudaError_t answer(const char *function, const std::function<cudaError_t()> &body);
/* The same, for a call that a failed kernel on the current device makes fail too. */
cudaError_t answer_on_device(const char *function, const std::function<cudaError_t()> &body);
/* The same, and `body` gets the stream itself where the caller said null. */
cudaError_t answer_on_stream(const char *function, cudaStream_t stream,
                             const std::function<cudaError_t(cudaStream_t)> &body);

/* Waits for all that the stream has been given. */
cudaError_t finish(cudaStream_t stream);

} // namespace standin

#endif
