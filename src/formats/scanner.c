#include "formats/scanner.h"

#include <string.h>

bool rlw_text_is(rlw_text text, const char *word) {
  return text.length == strlen(word) && memcmp(text.data, word, text.length) == 0;
}

bool rlw_scan_end(rlw_scanner *scanner) {
  while (scanner->at < scanner->end &&
         (*scanner->at == ' ' || (*scanner->at >= '\t' && *scanner->at <= '\r'))) {
    scanner->at++;
  }
  return scanner->at == scanner->end;
}

bool rlw_scan(rlw_scanner *scanner, const char *token) {
  const size_t length = strlen(token);
  if (rlw_scan_end(scanner) || (size_t)(scanner->end - scanner->at) < length ||
      memcmp(scanner->at, token, length) != 0) {
    return false;
  }
  scanner->at += length;
  return true;
}

bool rlw_scan_quoted(rlw_scanner *scanner, rlw_text *text) {
  if (!rlw_scan(scanner, "\"") && !rlw_scan(scanner, "'")) {
    return false;
  }
  const char *first = scanner->at;
  const size_t left = (size_t)(scanner->end - first);
  for (size_t i = 0; i < left; i += first[i] == '\\' ? 2 : 1) {
    if (first[i] == first[-1]) {
      *text = (rlw_text){first, i};
      scanner->at += i + 1;
      return true;
    }
  }
  return false;
}

bool rlw_scan_count(rlw_scanner *scanner, uint32_t *count) {
  (void)rlw_scan_end(scanner);
  const char *first = scanner->at;
  *count = 0;
  for (; scanner->at < scanner->end && *scanner->at >= '0' && *scanner->at <= '9'; scanner->at++) {
    const uint64_t longer = (uint64_t)*count * 10 + (uint64_t)(*scanner->at - '0');
    *count = longer > UINT32_MAX ? UINT32_MAX : (uint32_t)longer;
  }
  return scanner->at != first;
}

bool rlw_scan_shape(rlw_scanner *scanner, const char *open, const char *close, rlw_shape *shape) {
  *shape = (rlw_shape){0};
  if (!rlw_scan(scanner, open)) {
    return false;
  }
  while (shape->rank < RLW_MAX_RANK && rlw_scan_count(scanner, &shape->dims[shape->rank])) {
    shape->rank++;
    (void)rlw_scan(scanner, "L");  // Python 2 marks long integers
    if (!rlw_scan(scanner, ",")) {
      break;
    }
  }
  return rlw_scan(scanner, close);
}
