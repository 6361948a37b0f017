/* Divisions that never trap, for values that are computed where the source might not have. */
#ifndef WEFT_QUOTIENTS_H
#define WEFT_QUOTIENTS_H

#ifdef WEFT_DEVICE
#define WEFT_QUOTIENT WEFT_DEVICE
#else
#define WEFT_QUOTIENT static inline
#endif

WEFT_QUOTIENT long weft_signed_quotient(long left, long right) {
  return right == -1 ? (long)-(unsigned long)left : right ? left / right : 0;
}

WEFT_QUOTIENT long weft_signed_remainder(long left, long right) {
  return right && right != -1 ? left % right : 0;
}

WEFT_QUOTIENT unsigned long weft_unsigned_quotient(unsigned long left, unsigned long right) {
  return right ? left / right : 0;
}

WEFT_QUOTIENT unsigned long weft_unsigned_remainder(unsigned long left, unsigned long right) {
  return right ? left % right : 0;
}

#endif
