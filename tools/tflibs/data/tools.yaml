# Pinned conda-forge builds of the programs that tflibs can install for itself.
#
# Each lists its package files with their sha256. They are unpacked into one folder, with no
# solver and no install script, so only relocatable packages belong here. The JDK's graphical
# dependencies are left out: Bazel's server is headless.
- name: bazel
  version: 6.5.0
  megabytes: 251
  packages:
    linux-64:
      bazel-6.5.0-h2a8fbb5_5.conda: 1126969ae07c8adb6eea4f5b87b4f348b1eb488cb50968003b88a7a77ed123b3
      c-ares-1.34.8-hebe6cf0_2.conda: 9c37cc233238adf366ea75b0e845662a5be07ceadf62e458183516369340274b
      libabseil-20250512.1-cxx17_hba17884_0.conda: dcd1429a1782864c452057a6c5bc1860f2b637dc20a2b7e6eacd57395bbceff8
      libgcc-16.2.0-ha9f2e26_7.conda: e031634c3a928f9594eba868bc46ef5230d6571a364a0c63215b06c4563bfcea
      libgrpc-1.73.1-h3288cfb_1.conda: bc9d32af6167b1f5bcda216dc44eddcb27f3492440571ab12f6e577472a05e34
      libprotobuf-6.31.1-hfb7daa7_5.conda: b04322e2128684d4043e256f56b74528b0a0a296ba4a81299056ec04655a0580
      libre2-11-2025.11.05-h7b12aa8_0.conda: eb5d5ef4d12cdf744e0f728b35bca910843c8cf1249f758cf15488ca04a21dbb
      libstdcxx-16.2.0-h934c35e_7.conda: fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745
      libzlib-1.3.2-h25fd6f3_3.conda: eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736
      openjdk-11.0.30-ha668962_0.conda: 8b1634c3474618a4e60ca0198fac15bbc63b5fe901c6af254f411b3a207007c5
      openssl-3.6.5-h781a0a9_0.conda: 9c1533f1cf784f0e250919c0c9762d0b0e6bc727a79290ffb7cea1ceca1d038c
- name: buildifier
  version: 8.5.1
  megabytes: 4
  packages:
    linux-64:
      buildifier-8.5.1-ha8f183a_0.conda: 21c716b97094f4b5fd3183072d4055ebf774662e82565684a0997c406b1bc97e
