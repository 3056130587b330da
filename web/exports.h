// What every wasm module shares. See js/wasm/instance.js for the other side.
#ifndef RLW_WEB_EXPORTS_H
#define RLW_WEB_EXPORTS_H

#include "rlwasm/types.h"

// Put before a function definition to export it under `name`.
#define RLW_EXPORT(name) __attribute__((export_name(#name)))

// An export that can fail returns an rlw_status and leaves its message here.
extern rlw_error rlw_web_error;

#endif
