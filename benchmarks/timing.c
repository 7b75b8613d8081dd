/* Times a SavedModel with one float input and one float output, through the C API.
 *
 *   timing FOLDER INPUT OUTPUT SHAPE FILE CONFIG SECONDS RESULT
 *
 * FILE holds the input's raw floats, and CONFIG a ConfigProto in hexadecimal. If SECONDS is not 0,
 * the model warms up on zeros and then runs for that long, and the median time of a run is printed,
 * in seconds. The last output goes to the file RESULT.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tensorflow/c/c_api.h"

enum { kMostRuns = 1 << 20, kWarmUpRuns = 2 };

static void require(int condition, const char* message) {
  if (condition) return;
  fprintf(stderr, "%s\n", message);
  exit(1);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static int ascending(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

static TF_Output port(TF_Graph* graph, char* name) {
  TF_Output output = {TF_GraphOperationByName(graph, strtok(name, ":")), 0};
  require(output.oper != NULL, name);
  output.index = atoi(strtok(NULL, ":"));
  return output;
}

static TF_Tensor* input_from(char* shape, const char* path) {
  int64_t dims[8];
  int rank = 0;
  size_t bytes = sizeof(float);
  for (char* dim = strtok(shape, ","); dim && rank < 8; dim = strtok(NULL, ",")) {
    bytes *= dims[rank++] = atoi(dim);
  }
  TF_Tensor* tensor = TF_AllocateTensor(TF_FLOAT, dims, rank, bytes);
  FILE* file = fopen(path, "rb");
  require(file && fread(TF_TensorData(tensor), 1, bytes, file) == bytes, path);
  fclose(file);
  return tensor;
}

static TF_Tensor* run(TF_Session* session, TF_Output input, TF_Tensor* value, TF_Output output,
                      TF_Status* status) {
  TF_Tensor* result;
  TF_SessionRun(session, NULL, &input, &value, 1, &output, &result, 1, NULL, 0, NULL, status);
  require(TF_GetCode(status) == TF_OK, TF_Message(status));
  return result;
}

int main(int argc, char** argv) {
  require(argc == 9, "usage: timing FOLDER INPUT OUTPUT SHAPE FILE CONFIG SECONDS RESULT");
  TF_Status* status = TF_NewStatus();
  TF_SessionOptions* options = TF_NewSessionOptions();
  unsigned char config[256];
  size_t size = 0;
  while (size < sizeof config && sscanf(argv[6] + 2 * size, "%2hhx", &config[size]) == 1) ++size;
  TF_SetConfig(options, config, size, status);
  require(TF_GetCode(status) == TF_OK, TF_Message(status));

  const char* tag = "serve";
  TF_Graph* graph = TF_NewGraph();
  TF_Session* session =
      TF_LoadSessionFromSavedModel(options, NULL, argv[1], &tag, 1, graph, NULL, status);
  require(TF_GetCode(status) == TF_OK, TF_Message(status));
  TF_Output input = port(graph, argv[2]), output = port(graph, argv[3]);
  TF_Tensor *value = input_from(argv[4], argv[5]), *result = NULL;

  /* A result that was kept from these runs would be wrong for the real input. */
  const double seconds = atof(argv[7]);
  if (seconds) {
    int64_t dims[8];
    for (int i = 0; i < TF_NumDims(value); ++i) dims[i] = TF_Dim(value, i);
    TF_Tensor* zeros =
        TF_AllocateTensor(TF_FLOAT, dims, TF_NumDims(value), TF_TensorByteSize(value));
    memset(TF_TensorData(zeros), 0, TF_TensorByteSize(zeros));
    for (int i = 0; i < kWarmUpRuns; ++i)
      TF_DeleteTensor(run(session, input, zeros, output, status));
    TF_DeleteTensor(zeros);
  }

  static double times[kMostRuns];
  int runs = 0;
  const double end = now() + seconds;
  do {
    TF_DeleteTensor(result);
    const double start = now();
    result = run(session, input, value, output, status);
    times[runs++] = now() - start;
  } while (now() < end && runs < kMostRuns);

  FILE* file = fopen(argv[8], "wb");
  require(file && fwrite(TF_TensorData(result), TF_TensorByteSize(result), 1, file), argv[8]);
  fclose(file);
  if (seconds) {
    qsort(times, runs, sizeof *times, ascending);
    printf("%.9f\n", times[runs / 2]);
  }
  TF_DeleteSession(session, status);
  return 0;
}
