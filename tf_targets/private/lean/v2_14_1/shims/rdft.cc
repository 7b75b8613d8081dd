// The one function of fft2d that a portable kernel (AudioSpectrogram) calls. No registry has fft2d.
#include <cmath>
#include <complex>
#include <cstdlib>
#include <vector>

// The forward transform of n real values, n a power of two, in place and in fft2d's layout:
// a[2k] + i a[2k+1] is the sum of a[j] exp(2 pi i j k / n), but a[1] holds the real term k = n/2.
// `state[0]` is zero at the first call, which fills `table` (n/2 values) with cosines.
extern "C" void rdft(int n, int direction, double* a, int* state, double* table) {
  if (direction != 1) std::abort();
  if (state[0] != n) {
    for (int k = 0; k < n / 2; ++k) table[k] = std::cos(2 * M_PI * k / n);
    state[0] = n;
  }
  std::vector<std::complex<double>> x(n);
  for (int i = 0, reversed = 0; i < n; ++i) {
    x[reversed] = a[i];
    int bit = n / 2;
    for (; reversed & bit; bit /= 2) reversed ^= bit;
    reversed |= bit;
  }
  for (int half = 1; half < n; half *= 2) {
    for (int j = 0; j < half; ++j) {
      const int k = j * (n / 2 / half);
      const std::complex<double> turn(table[k], k ? table[std::abs(n / 4 - k)] : 0);
      for (int i = j; i < n; i += 2 * half) {
        const std::complex<double> odd = turn * x[i + half];
        x[i + half] = x[i] - odd;
        x[i] += odd;
      }
    }
  }
  for (int k = 0; k < n / 2; ++k) {
    a[2 * k] = x[k].real();
    a[2 * k + 1] = x[k].imag();
  }
  a[1] = x[n / 2].real();
}
