// Splits names into words, so that rules about names hold whatever the spelling.
#include <string.h>

#include "import/onnx/policy.h"

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
static bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }

static bool continues_word(char previous, char c, char next) {
  if (is_upper(c)) {
    return is_upper(previous) && !is_lower(next);
  }
  return is_digit(c) ? is_digit(previous) : is_lower(previous) || is_upper(previous);
}

// TensorFlow adds ":0" to names, and PyTorch ".1".
static size_t length_without_suffix(const char *name) {
  const size_t length = strlen(name);
  size_t end = length;
  while (end > 0 && is_digit(name[end - 1])) {
    end--;
  }
  return end > 0 && end < length && (name[end - 1] == ':' || name[end - 1] == '.') ? end - 1
                                                                                   : length;
}

onnx_words onnx_words_of(const char *name) {
  onnx_words words = {0};
  const size_t length = length_without_suffix(name);
  size_t used = 0;
  char previous = '_';
  for (size_t i = 0; i < length; previous = name[i++]) {
    const char c = name[i];
    if (!is_digit(c) && !is_lower(c) && !is_upper(c)) {
      continue;
    }
    if (used + 3 > sizeof words.text) {
      return (onnx_words){0};  // a part of a name could match by accident
    }
    if (!continues_word(previous, c, name[i + 1]) && used != 0) {
      words.text[used++] = ' ';
    }
    words.text[used++] = (char)(is_upper(c) ? c - 'A' + 'a' : c);
  }
  return words;
}

// Moves the first word of `*rest` into `word`.
static bool next_word(const char **rest, onnx_words *word) {
  size_t length = 0;
  for (; **rest != '\0' && **rest != ' '; (*rest)++) {
    word->text[length++] = **rest;
  }
  word->text[length] = '\0';
  *rest += **rest == ' ';
  return length != 0;
}

bool onnx_has_word(const onnx_words *words, const char *wanted) {
  onnx_words word;
  for (const char *rest = words->text; next_word(&rest, &word);) {
    if (onnx_word_index(wanted, word.text) >= 0) {
      return true;
    }
  }
  return false;
}

onnx_words onnx_stem(const onnx_words *words) {
  static const char directions[] = "in ins input inputs out outs output outputs prev next new";
  // PyTorch's documentation pairs h0 with hn, and h_0 with h_n.
  static const char *const firsts[] = {"0", "h 0", "c 0"};
  onnx_words stem = {0};
  onnx_words word;
  for (const char *rest = words->text; next_word(&rest, &word);) {
    const int last = onnx_word_index("n hn cn", word.text);
    const size_t used = strlen(stem.text);
    if (onnx_word_index(directions, word.text) < 0) {
      rlw_format(stem.text + used, sizeof stem.text - used, "%s%s", used != 0 ? " " : "",
                 last >= 0 ? firsts[last] : word.text);
    }
  }
  return stem;
}
