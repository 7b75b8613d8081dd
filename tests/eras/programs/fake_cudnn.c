/* A cuDNN of version MAJOR.9 that computes nothing. It prints the math type that a call finds, and
   the algorithm that it is given. A descriptor is a number: its data type or its math type. */
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int algorithm, status;
  float time;
  size_t memory;
  int determinism, math, reserved[3];
} Ranked;

static int create(int** descriptor) { return !(*descriptor = calloc(1, sizeof(int))); }
static int set(int* descriptor, int value) { return *descriptor = value, 0; }
static int get(int* descriptor, int* value) { return set(value, *descriptor); }
static int succeed(void) { return 0; }

#define SAME(name, as) int name() __attribute__((alias(#as)))
SAME(cudnnCreate, create);
SAME(cudnnCreateTensorDescriptor, create);
SAME(cudnnCreateFilterDescriptor, create);
SAME(cudnnCreateConvolutionDescriptor, create);
SAME(cudnnCreateDropoutDescriptor, create);
SAME(cudnnCreateRNNDescriptor, create);
SAME(cudnnSetConvolutionMathType, set);
SAME(cudnnGetConvolutionMathType, get);
SAME(cudnnSetFilter4dDescriptor, succeed);
SAME(cudnnSetConvolution2dDescriptor, succeed);
SAME(cudnnGetConvolutionForwardWorkspaceSize, succeed);
SAME(cudnnGetConvolutionBackwardFilterWorkspaceSize, succeed);

size_t cudnnGetVersion(void) { return MAJOR < 9 ? MAJOR * 1000 + 900 : MAJOR * 10000 + 900; }
int cudnnGetProperty(int which, int* value) { return set(value, which == 0 ? MAJOR : 9); }
int cudnnSetTensor4dDescriptor(int* tensor, int format, int type) { return set(tensor, type); }
int cudnnGetTensorNdDescriptor(int* tensor, int rank, int* type) { return get(tensor, type); }

/* The first does not work, the second needs a terabyte, the third a little, and the fourth nothing.
 */
static int rank(void* h, void* a, void* b, void* c, void* d, int most, int* count, Ranked* ranked) {
  const Ranked all[] = {{5, 9, 0, 0}, {2, 0, 0, (size_t)1 << 40}, {6, 0, 0, 64}, {1, 0, 0, 0}};
  for (*count = 0; *count < 4; ++*count) ranked[*count] = all[*count];
  return 0;
}
SAME(cudnnGetConvolutionForwardAlgorithm_v7, rank);
SAME(cudnnGetConvolutionBackwardFilterAlgorithm_v7, rank);

static int convolve(void* h, void* alpha, void* a, void* x, void* b, void* y, int* math,
                    int algorithm) {
  printf("math %d algorithm %d\n", *math, algorithm);
  return 0;
}
SAME(cudnnConvolutionForward, convolve);
SAME(cudnnConvolutionBackwardFilter, convolve);

#if MAJOR < 9
SAME(cudnnSetRNNDescriptor_v6, succeed);
SAME(cudnnGetRNNDescriptor_v6, succeed);
SAME(cudnnSetRNNMatrixMathType, set);
SAME(cudnnGetRNNMatrixMathType, get);
int cudnnGetRNNWorkspaceSize(void* h, int* math) { return printf("math %d\n", *math) < 0; }
#endif
