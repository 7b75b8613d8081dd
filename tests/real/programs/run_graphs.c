/* Runs graphs that have no inputs on one device, without soft placement or constant folding.
 *
 *   run_graphs DEVICE GRAPH...
 *
 * The bytes of the node output_N go to the file GRAPH.N. A graph that fails is named on stdout.
 */
#include <stdio.h>
#include <stdlib.h>

#include "tensorflow/c/c_api.h"

enum { kMostOutputs = 16, kMostBytes = 1 << 20 };

/* gpu_options.allow_growth, and graph_options.optimizer_options.opt_level = L0, which is -1. */
static const unsigned char kConfig[] = {0x32, 2,   0x20, 1,   0x52, 13,  0x1a, 11,  0x18, 255,
                                        255,  255, 255,  255, 255,  255, 255,  255, 1};

static void run(TF_Graph* graph, const char* path, TF_Status* status) {
  char name[4096];
  TF_Output outputs[kMostOutputs];
  TF_Tensor* values[kMostOutputs];
  int count = 0;
  for (; count < kMostOutputs; ++count) {
    snprintf(name, sizeof name, "output_%d", count);
    outputs[count] = (TF_Output){TF_GraphOperationByName(graph, name), 0};
    if (!outputs[count].oper) break;
  }
  TF_SessionOptions* options = TF_NewSessionOptions();
  TF_SetConfig(options, kConfig, sizeof kConfig, status);
  TF_Session* session = TF_NewSession(graph, options, status);
  if (TF_GetCode(status)) return;
  TF_SessionRun(session, NULL, NULL, NULL, 0, outputs, values, count, NULL, 0, NULL, status);
  if (TF_GetCode(status)) return;
  for (int i = 0; i < count; ++i) {
    snprintf(name, sizeof name, "%s.%d", path, i);
    FILE* file = fopen(name, "wb");
    fwrite(TF_TensorData(values[i]), 1, TF_TensorByteSize(values[i]), file);
    fclose(file);
  }
  TF_DeleteSession(session, status);
}

int main(int argc, char** argv) {
  static char bytes[kMostBytes];
  TF_Status* status = TF_NewStatus();
  TF_ImportGraphDefOptions* options = TF_NewImportGraphDefOptions();
  TF_ImportGraphDefOptionsSetDefaultDevice(options, argv[1]);
  for (int i = 2; i < argc; ++i) {
    FILE* file = fopen(argv[i], "rb");
    const TF_Buffer buffer = {bytes, fread(bytes, 1, sizeof bytes, file), NULL};
    fclose(file);
    TF_Graph* graph = TF_NewGraph();
    TF_GraphImportGraphDef(graph, &buffer, options, status);
    if (!TF_GetCode(status)) run(graph, argv[i], status);
    if (TF_GetCode(status)) printf("%s: %.400s\n", argv[i], TF_Message(status));
  }
  return 0;
}
