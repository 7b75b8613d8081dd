/* A libcuda.so.1 that has VERSION, and whose start gives STATUS. */
int cuDriverGetVersion(int* version) {
  *version = VERSION;
  return 0;
}

int cuInit(unsigned flags) { return STATUS; }

int cuDeviceGetCount(int* count) {
  *count = 1;
  return 0;
}
