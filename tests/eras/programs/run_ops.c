/* Prints the version, then what each op named on the command line makes of 7. */
#include <stdio.h>

#include "tensorflow/c/c_api.h"

int main(int argc, char** argv) {
  int i;
  puts(TF_Version());
  for (i = 1; i < argc; ++i) {
    int x = 7;
    const int code = TF_Run(argv[i], &x);
    printf("%s %s %d\n", argv[i], TF_Message(code), x);
  }
  return 0;
}
