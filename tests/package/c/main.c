#include <nqueens/nqueens.h>
#include <stdio.h>

int main(void) {
  nqueens_total total;
  return nqueens_count(16, NULL, &total) != NQUEENS_OK || puts(total.text) < 0;
}
