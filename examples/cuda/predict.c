/* Runs a SavedModel with one float input and one float output, on a GPU if there is one.
 *
 *   predict [--require-gpu] MODEL_FOLDER VALUE...
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tflibs/model.h"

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
  tflibs_model* model = tflibs_open(arguments[0], &(tflibs_options){.memory_growth = 1}, status);
  fail_if(!model, TF_Message(status));
  const int on_gpu = has_gpu(model->session, status);
  fail_if(required && !on_gpu, "There is no usable GPU.");
  fprintf(stderr, "The model runs on the %s.\n", on_gpu ? "GPU" : "CPU");

  float values[shape[1]];
  for (int i = 0; i < shape[1]; ++i) values[i] = strtof(arguments[i + 1], NULL);
  tflibs_value x = {NULL, tflibs_tensor(TF_FLOAT, shape, 2, values, shape[1], status)}, y = {0};
  tflibs_run(model, NULL, &x, 1, &y, 1, status);
  fail_if(!y.tensor, TF_Message(status));
  fail_if(TF_TensorType(y.tensor) != TF_FLOAT, "The output is not float.");
  const float* result = TF_TensorData(y.tensor);
  for (size_t i = 0; i < tflibs_count(y.tensor); ++i) printf(i ? " %.4f" : "%.4f", result[i]);
  puts("");

  TF_DeleteTensor(x.tensor);
  TF_DeleteTensor(y.tensor);
  tflibs_close(model);
  TF_DeleteStatus(status);
  return 0;
}
