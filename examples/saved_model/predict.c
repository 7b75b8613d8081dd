/* Runs a SavedModel with one float input and one float output on one example.
 *
 *   predict MODEL_FOLDER VALUE...
 */
#include <stdio.h>
#include <stdlib.h>

#include "tflibs/model.h"

int main(int argc, char** argv) {
  if (argc < 3) return fputs("usage: predict MODEL_FOLDER VALUE...\n", stderr), 2;
  const int64_t shape[] = {1, argc - 2};
  float values[argc - 2];
  for (int i = 2; i < argc; ++i) values[i - 2] = strtof(argv[i], NULL);

  /* NULL stands for the default signature, and for the key of its only input or output. */
  TF_Status* status = TF_NewStatus();
  tflibs_value x = {NULL, tflibs_tensor(TF_FLOAT, shape, 2, values, argc - 2, status)}, y = {0};
  tflibs_model* model = tflibs_open(argv[1], NULL, status);
  if (!tflibs_run(model, NULL, &x, 1, &y, 1, status)) {
    return fprintf(stderr, "%s\n", TF_Message(status)), 1;
  }
  if (TF_TensorType(y.tensor) != TF_FLOAT) return fputs("The output is not float.\n", stderr), 1;
  const float* result = TF_TensorData(y.tensor);
  for (size_t i = 0; i < tflibs_count(y.tensor); ++i) printf(i ? " %.4f" : "%.4f", result[i]);
  printf("\n");

  TF_DeleteTensor(x.tensor);
  TF_DeleteTensor(y.tensor);
  tflibs_close(model);
  TF_DeleteStatus(status);
  return 0;
}
