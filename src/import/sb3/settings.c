#include <math.h>
#include <string.h>

#include "import/sb3/importer.h"

float rlw_sb3_number(rlw_sb3 *sb3, const char *name, float otherwise) {
  for (uint32_t i = 0; i < sb3->checkpoint->setting_count; i++) {
    const rlw_sb3_setting *setting = &sb3->checkpoint->settings[i];
    if (strcmp(setting->name, name) != 0) {
      continue;
    }
    if (isnan(setting->number)) {
      rlw_builder_fail(sb3->builder, RLW_BAD_FILE,
                       "The checkpoint's %s is not a number or a boolean. Save it with one.", name);
    }
    return setting->number;
  }
  return otherwise;
}

const char *rlw_sb3_class_name(const rlw_py *pickled) {
  if (rlw_py_is(pickled, RLW_PY_GLOBAL)) {
    return pickled->text;
  }
  // Cloudpickle stores the whole of a class from the training script, and of a lambda.
  if (strstr(rlw_py_class(pickled), "skeleton_class") != NULL) {
    return rlw_py_text(rlw_py_item(pickled->arguments, 1));
  }
  return "a lambda or function";
}
