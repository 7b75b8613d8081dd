# For each architecture, the CPUs that `--march` accepts, by the names of GCC's and Clang's -march: `cpus` and
# `cpu_pattern`. `debian` is its name in Debian and in an SDK's manifest, and what macOS or Windows calls it.
x86_64:
  debian: amd64
  cpus: [
    x86-64, x86-64-v2, x86-64-v3, x86-64-v4,
    nocona, core2, nehalem, corei7, westmere, sandybridge, corei7-avx, ivybridge, core-avx-i,
    haswell, core-avx2, broadwell, skylake, skylake-avx512, cannonlake, icelake-client,
    icelake-server, cascadelake, cooperlake, tigerlake, rocketlake, sapphirerapids, emeraldrapids,
    graniterapids, alderlake, raptorlake, meteorlake, arrowlake, lunarlake, sierraforest,
    bonnell, atom, silvermont, goldmont, goldmont-plus, tremont, knl, knm,
    k8, opteron, amdfam10, barcelona, bdver1, bdver2, bdver3, bdver4, btver1, btver2,
    znver1, znver2, znver3, znver4, znver5,
  ]
  # What `--march native` turns into: the baseline, and a flag for each macro that the compiler
  # defines for this CPU. Unlike a CPU's name, these mean the same to every compiler,
  # and claim nothing that a virtual machine hides.
  native:
    macro: __x86_64__
    baseline: -march=x86-64
    features:
      __SSE3__: -msse3
      __SSSE3__: -mssse3
      __SSE4_1__: -msse4.1
      __SSE4_2__: -msse4.2
      __POPCNT__: -mpopcnt
      __LZCNT__: -mlzcnt
      __MOVBE__: -mmovbe
      __BMI__: -mbmi
      __BMI2__: -mbmi2
      __AVX__: -mavx
      __AVX2__: -mavx2
      __FMA__: -mfma
      __F16C__: -mf16c
      __AVXVNNI__: -mavxvnni
      __AVX512F__: -mavx512f
      __AVX512CD__: -mavx512cd
      __AVX512DQ__: -mavx512dq
      __AVX512BW__: -mavx512bw
      __AVX512VL__: -mavx512vl
      __AVX512VNNI__: -mavx512vnni
      __AVX512BF16__: -mavx512bf16
aarch64:
  debian: arm64
  cpu_pattern: 'armv[89](\.[1-9])?-a(\+[a-z0-9-]+)*'
