#include "runtime/profile/frame.h"

_Thread_local struct weft_frame_size weft_agents_frame;
