#include "analyzer/effects/contracts.h"

#include "analyzer/effects/functions.h"

const struct contract *find_contract(const struct program *program,
                                     const struct function *function) {
  const struct function_row *row = find_function_row(standard_name(program, function));
  return row && row->contract.name ? &row->contract : NULL;
}

const struct contract *contract_of_call(const struct program *program,
                                        const struct expression *expression) {
  return expression->kind == EXPRESSION_CALL ? find_contract(program, callee(expression)) : NULL;
}

char letter_of_argument(const struct contract *contract, size_t index) {
  return letter_at(contract->arguments, index);
}

bool is_stream_letter(int letter) {
  return letter == 'f' || letter == 'p' || letter == 'l';
}

const void *owner_of_buffer(const struct contract *contract) {
  static const char dates;
  return ends_with(contract->name, "time") ? (const void *)&dates : contract;
}

bool makes_block(const struct contract *contract) {
  return contract->behaviour == ALLOCATES || contract->behaviour == ALLOCATES_INTO ||
         contract->behaviour == GROWS_LINE || contract->behaviour == MAKES_IMAGE;
}
