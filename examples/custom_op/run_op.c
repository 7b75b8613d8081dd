/* Runs SoftShrink on five values, through the C API.
 *
 *   run_loaded LIBRARY    loads the op
 *   run_linked            has it linked in
 *
 * With OP_DEVICE=/GPU:0 in the environment, the op runs there or the program fails.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tensorflow/c/c_api.h"

static const float kValues[] = {-3, -0.5f, 0, 1.25f, 4};
static TF_Status* status;

static void stop_on_error(void) {
  if (TF_GetCode(status) == TF_OK) return;
  fprintf(stderr, "%s\n", TF_Message(status));
  exit(1);
}

static TF_Output finish(TF_OperationDescription* description) {
  const TF_Output output = {TF_FinishOperation(description, status), 0};
  stop_on_error();
  return output;
}

int main(int argc, char** argv) {
  status = TF_NewStatus();
  if (argc > 1) TF_LoadLibrary(argv[1], status);
  stop_on_error();

  TF_Graph* graph = TF_NewGraph();
  TF_OperationDescription* node = TF_NewOperation(graph, "Placeholder", "x");
  TF_SetAttrType(node, "dtype", TF_FLOAT);
  const TF_Output x = finish(node);
  node = TF_NewOperation(graph, "SoftShrink", "y");
  TF_AddInput(node, x);
  if (getenv("OP_DEVICE")) TF_SetDevice(node, getenv("OP_DEVICE"));
  TF_SetAttrFloat(node, "threshold", 1);
  const TF_Output y = finish(node);
  TF_Session* session = TF_NewSession(graph, TF_NewSessionOptions(), status);
  stop_on_error();

  const int64_t count = sizeof kValues / sizeof *kValues;
  TF_Tensor *input = TF_AllocateTensor(TF_FLOAT, &count, 1, sizeof kValues), *result = NULL;
  memcpy(TF_TensorData(input), kValues, sizeof kValues);
  TF_SessionRun(session, NULL, &x, &input, 1, &y, &result, 1, NULL, 0, NULL, status);
  stop_on_error();
  const float* shrunk = TF_TensorData(result);
  for (int i = 0; i < count; ++i) printf("%g%c", shrunk[i], i + 1 < count ? ' ' : '\n');
  TF_DeleteSession(session, status);
  return 0;
}
