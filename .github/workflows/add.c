// Adds two numbers in a session, which needs the runtime, an op and its kernel to be registered.
#include <stdio.h>
#include <stdlib.h>

#include "tensorflow/c/c_api.h"

static void check(TF_Status* status) {
  if (TF_GetCode(status) == TF_OK) return;
  fprintf(stderr, "%s\n", TF_Message(status));
  exit(1);
}

static TF_Output finish(TF_OperationDescription* description, TF_Status* status) {
  TF_Output output = {TF_FinishOperation(description, status), 0};
  check(status);
  return output;
}

static TF_Output constant(TF_Graph* graph, const char* name, float value, TF_Status* status) {
  TF_Tensor* tensor = TF_AllocateTensor(TF_FLOAT, NULL, 0, sizeof value);
  *(float*)TF_TensorData(tensor) = value;
  TF_OperationDescription* description = TF_NewOperation(graph, "Const", name);
  TF_SetAttrType(description, "dtype", TF_FLOAT);
  TF_SetAttrTensor(description, "value", tensor, status);
  check(status);
  TF_DeleteTensor(tensor);
  return finish(description, status);
}

int main(void) {
  TF_Status* status = TF_NewStatus();
  TF_Graph* graph = TF_NewGraph();
  TF_Output a = constant(graph, "a", 20, status);
  TF_Output b = constant(graph, "b", 22, status);
  TF_OperationDescription* description = TF_NewOperation(graph, "Add", "sum");
  TF_AddInput(description, a);
  TF_AddInput(description, b);
  TF_Output sum = finish(description, status);

  TF_Session* session = TF_NewSession(graph, TF_NewSessionOptions(), status);
  check(status);
  TF_Tensor* result = NULL;
  TF_SessionRun(session, NULL, NULL, NULL, 0, &sum, &result, 1, NULL, 0, NULL, status);
  check(status);
  printf("TensorFlow %s: 20 + 22 = %g\n", TF_Version(), *(float*)TF_TensorData(result));
  return 0;
}
