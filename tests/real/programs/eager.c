/* Applies an op to two scalars at once, as cppflow would. */
#include <stdio.h>

#include "tensorflow/c/eager/c_api.h"

static void add_input(TFE_Op* op, float value, TF_Status* status) {
  TF_Tensor* tensor = TF_AllocateTensor(TF_FLOAT, NULL, 0, sizeof value);
  *(float*)TF_TensorData(tensor) = value;
  TFE_OpAddInput(op, TFE_NewTensorHandle(tensor, status), status);
}

int main(int argc, char** argv) {
  TF_Status* status = TF_NewStatus();
  TFE_Context* context = TFE_NewContext(TFE_NewContextOptions(), status);
  TFE_Op* op = TFE_NewOp(context, argv[argc - 1], status);
  TFE_TensorHandle* result;
  int count = 1;
  if (op) {
    add_input(op, 10, status);
    add_input(op, 4, status);
    TFE_Execute(op, &result, &count, status);
  }
  if (TF_GetCode(status)) return puts(TF_Message(status)), 0;
  printf("%g\n", *(float*)TF_TensorData(TFE_TensorHandleResolve(result, status)));
  return 0;
}
