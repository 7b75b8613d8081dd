/* Takes timing.c's arguments, for a batch of like examples. Several threads run the model on
 * shorter batches of those and of zeros, so that plans are made while others run. */
#include <math.h>
#include <pthread.h>

#define main timing_main
#include "benchmarks/timing.c"
#undef main

enum { kThreads = 4, kRuns = 40 };

static TF_Session* session;
static TF_Output input, output;
static TF_Tensor *value, *expected;

static void* work(void* thread) {
  TF_Status* status = TF_NewStatus();
  for (int i = 0; i < kRuns; ++i) {
    int64_t dims[8];
    for (int axis = 0; axis < TF_NumDims(value); ++axis) dims[axis] = TF_Dim(value, axis);
    const size_t example = TF_TensorByteSize(value) / dims[0];
    dims[0] = 1 + ((size_t)thread + i / 7) % dims[0];
    TF_Tensor* part = TF_AllocateTensor(TF_FLOAT, dims, TF_NumDims(value), dims[0] * example);
    memcpy(TF_TensorData(part), TF_TensorData(value), dims[0] * example);
    if (i % 2) memset(TF_TensorData(part), 0, dims[0] * example);
    TF_Tensor* result = run(session, input, part, output, status);
    const float *actual = TF_TensorData(result), *wanted = TF_TensorData(expected);
    for (int64_t j = 0; i % 2 == 0 && j < TF_TensorElementCount(result); ++j) {
      require(fabsf(actual[j] - wanted[j]) <= 1e-3f * (1 + fabsf(wanted[j])),
              "A thread got another result.");
    }
    TF_DeleteTensor(part);
    TF_DeleteTensor(result);
  }
  return NULL;
}

int main(int argc, char** argv) {
  TF_Status* status = TF_NewStatus();
  TF_Graph* graph = TF_NewGraph();
  session = TF_LoadSessionFromSavedModel(TF_NewSessionOptions(), NULL, argv[1],
                                         (const char*[]){"serve"}, 1, graph, NULL, status);
  require(TF_GetCode(status) == TF_OK, TF_Message(status));
  input = port(graph, argv[2]);
  output = port(graph, argv[3]);
  value = input_from(argv[4], argv[5]);
  expected = run(session, input, value, output, status);

  pthread_t threads[kThreads];
  for (size_t i = 0; i < kThreads; ++i) pthread_create(&threads[i], NULL, work, (void*)i);
  for (size_t i = 0; i < kThreads; ++i) pthread_join(threads[i], NULL);
  FILE* file = fopen(argv[8], "wb");
  fwrite(TF_TensorData(expected), TF_TensorByteSize(expected), 1, file);
  TF_DeleteSession(session, status);
  return fclose(file);
}
