/* Runs a SavedModel with one float input and one float output on one example.
 *
 *   predict MODEL_FOLDER VALUE...
 */
#include <stdio.h>
#include <stdlib.h>

#include "tensorflow/c/c_api.h"

/* `saved_model_cli show --all --dir MODEL_FOLDER` lists these names. */
static const char kInput[] = "serving_default_x";
static const char kOutput[] = "StatefulPartitionedCall";

static void check(const TF_Status* status) {
  if (TF_GetCode(status) == TF_OK) return;
  fprintf(stderr, "%s\n", TF_Message(status));
  exit(1);
}

static TF_Output first_output(TF_Graph* graph, const char* name) {
  TF_Output output = {TF_GraphOperationByName(graph, name), 0};
  if (output.oper) return output;
  fprintf(stderr, "The model has no operation %s.\n", name);
  exit(1);
}

int main(int argc, char** argv) {
  if (argc < 3) {
    fprintf(stderr, "usage: %s MODEL_FOLDER VALUE...\n", argv[0]);
    return 2;
  }
  TF_Status* status = TF_NewStatus();
  TF_Graph* graph = TF_NewGraph();
  TF_SessionOptions* options = TF_NewSessionOptions();
  const char* tag = "serve";
  TF_Session* session =
      TF_LoadSessionFromSavedModel(options, NULL, argv[1], &tag, 1, graph, NULL, status);
  check(status);

  const int count = argc - 2;
  const int64_t shape[] = {1, count};
  TF_Tensor* x = TF_AllocateTensor(TF_FLOAT, shape, 2, count * sizeof(float));
  for (int i = 0; i < count; ++i) ((float*)TF_TensorData(x))[i] = strtof(argv[i + 2], NULL);

  const TF_Output input = first_output(graph, kInput), output = first_output(graph, kOutput);
  TF_Tensor* y = NULL;
  TF_SessionRun(session, NULL, &input, &x, 1, &output, &y, 1, NULL, 0, NULL, status);
  check(status);
  for (int64_t i = 0; i < TF_TensorElementCount(y); ++i) {
    printf(i ? " %.4f" : "%.4f", ((float*)TF_TensorData(y))[i]);
  }
  printf("\n");

  TF_DeleteTensor(x);
  TF_DeleteTensor(y);
  TF_DeleteSession(session, status);
  TF_DeleteSessionOptions(options);
  TF_DeleteGraph(graph);
  TF_DeleteStatus(status);
  return 0;
}
