/* Runs a SavedModel with one float input and one float output, on a GPU if there is one.
 *
 *   predict [--require-gpu] MODEL_FOLDER VALUE...
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tensorflow/c/c_api.h"
#include "tflibs/options.h"

static void fail_if(int failed, const char* message) {
  if (!failed) return;
  fprintf(stderr, "%s\n", message);
  exit(1);
}

static int has_gpu(TF_Session* session, TF_Status* status) {
  TF_DeviceList* devices = TF_SessionListDevices(session, status);
  int found = 0;
  for (int i = 0; i < TF_DeviceListCount(devices); ++i) {
    found |= strcmp(TF_DeviceListType(devices, i, status), "GPU") == 0;
  }
  TF_DeleteDeviceList(devices);
  return found;
}

int main(int argc, char** argv) {
  const int required = argc > 1 && strcmp(argv[1], "--require-gpu") == 0;
  const int64_t shape[] = {1, argc - 2 - required};
  fail_if(shape[1] < 1, "usage: predict [--require-gpu] MODEL_FOLDER VALUE...");
  char** arguments = argv + 1 + required;

  TF_Status* status = TF_NewStatus();
  TF_SessionOptions* options = TF_NewSessionOptions();
  tflibs_set_options(options, &(tflibs_options){.memory_growth = 1}, status);
  fail_if(TF_GetCode(status), TF_Message(status));
  TF_Graph* graph = TF_NewGraph();
  TF_Session* session = TF_LoadSessionFromSavedModel(
      options, NULL, arguments[0], (const char*[]){"serve"}, 1, graph, NULL, status);
  fail_if(TF_GetCode(status), TF_Message(status));

  const int on_gpu = has_gpu(session, status);
  fail_if(required && !on_gpu, "There is no usable GPU.");
  fprintf(stderr, "The model runs on the %s.\n", on_gpu ? "GPU" : "CPU");

  const TF_Output input = {TF_GraphOperationByName(graph, "serving_default_x"), 0};
  const TF_Output output = {TF_GraphOperationByName(graph, "StatefulPartitionedCall"), 0};
  fail_if(!input.oper || !output.oper, "The model's tensors have other names.");
  TF_Tensor *x = TF_AllocateTensor(TF_FLOAT, shape, 2, shape[1] * sizeof(float)), *y;
  for (int i = 0; i < shape[1]; ++i) ((float*)TF_TensorData(x))[i] = strtof(arguments[i + 1], NULL);
  TF_SessionRun(session, NULL, &input, &x, 1, &output, &y, 1, NULL, 0, NULL, status);
  fail_if(TF_GetCode(status), TF_Message(status));
  const float* values = TF_TensorData(y);
  for (int64_t i = 0; i < TF_TensorElementCount(y); ++i) printf("%s%.4f", i ? " " : "", values[i]);
  puts("");
  TF_DeleteSession(session, status);
  return 0;
}
