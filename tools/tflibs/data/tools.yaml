# Pinned builds of the programs that tflibs can install for itself, under conda's name for the
# platform.
#
# Each lists its package files with their sha256. A row with `npm` is that npm package, which
# the Bazel team publishes; the others are conda-forge's. The files are unpacked into one folder,
# with no solver and no install script, so only relocatable packages belong here. The JDK's
# graphical dependencies are left out: Bazel's server is headless.
# `shared` has the packages that several rows need.
linux-64:
  - name: bazel
    version: 0.17.2
    megabytes: 166
    npm: "@bazel/bazel-linux_x64"
    packages:
      bazel-bazel-linux_x64-0.17.2.tgz: 78351709273075755e6bf29fe1e6269ed0fab77dad0c5f693442073d806c80dd
  - name: bazel
    version: 0.19.1
    megabytes: 166
    npm: "@bazel/bazel-linux_x64"
    packages:
      bazel-bazel-linux_x64-0.19.1.tgz: 3e557e4c2f94cb0ca41684c18e394acbd8a041ef8fa8b1debb56f25afd285a01
  - name: bazel
    version: 0.24.1
    megabytes: 96
    npm: "@bazel/bazel-linux_x64"
    packages:
      bazel-bazel-linux_x64-0.24.1.tgz: c79595535238538509a484ff840e877690e14953a46e8f22024c53fad352b6a3
  - name: bazel
    version: 0.26.1
    megabytes: 48
    npm: "@bazel/bazel-linux_x64"
    packages:
      bazel-bazel-linux_x64-0.26.1.tgz: 178e02ced40dce5d3957a71d5ce8b19b2eb436ce53a2eb037700639dc32bc5e5
  - name: bazel
    version: 0.29.0
    megabytes: 44
    npm: "@bazel/bazel-linux_x64"
    packages:
      bazel-bazel-linux_x64-0.29.0.tgz: 56913da7f72f8129ec5ae5b15267559e3f0ae8abb87783b89fdf5c6a2a7d2912
  - name: bazel
    version: 2.0.0
    megabytes: 42
    npm: "@bazel/bazel-linux_x64"
    packages:
      bazel-bazel-linux_x64-2.0.0.tgz: 527052dbb2d3540474c6d03e090114ffca76e6f57a0cfbb244be2d5e174845fe
  - name: bazel
    version: 2.1.0
    megabytes: 42
    npm: "@bazel/bazel-linux_x64"
    packages:
      bazel-bazel-linux_x64-2.1.0.tgz: 14cb6958e46fd5130720c26ae0b7c98e181dcb8bd111b0bfb23c7b4744e3609a
  - name: bazel
    version: 4.2.2
    megabytes: 244
    packages:
      bazel-4.2.2-hca5651b_11.tar.bz2: 80547aece62aeaa1441322050d082b7f6fafdbd60ad6c24bc11b230633c6a66e
      grpc-cpp-1.46.4-h4fad500_9.conda: d9d1a9405db3c6a4d7e7248027eb4a8de1a6a99ddb4b1775ed6ca66d88eb3a9e
      libabseil-20220623.0-cxx17_h05df665_6.conda: 3b2f0b6218d27f545aec2fa27dbb771d3b6497379c3b5804513e142a5e404ba0
      libprotobuf-3.21.12-hfc55251_2.conda: 2df8888c51c23dedc831ba4378bad259e95c3a20a6408f54926a6a6f629f6153
      openjdk-11.0.30-ha668962_0.conda: 8b1634c3474618a4e60ca0198fac15bbc63b5fe901c6af254f411b3a207007c5
      re2-2023.02.01-hcb278e6_0.conda: ebad8fcf9b6149e8aa30ea7de218533044a44db4d76b32931271da29dafdf4bc
    shared:
      - &system
        c-ares-1.34.8-hebe6cf0_2.conda: 9c37cc233238adf366ea75b0e845662a5be07ceadf62e458183516369340274b
        libgcc-16.2.0-ha9f2e26_7.conda: e031634c3a928f9594eba868bc46ef5230d6571a364a0c63215b06c4563bfcea
        libstdcxx-16.2.0-h934c35e_7.conda: fa7018298629fc429971fffd6ecba3d27a7b02e4e890d6a93ea01ffebe8cb745
        libzlib-1.3.2-h25fd6f3_3.conda: eb8a0db0aa570124f7d2a93d7c7f596e3390df5e047818d873baad32985fc736
        openssl-3.6.5-h781a0a9_0.conda: 9c1533f1cf784f0e250919c0c9762d0b0e6bc727a79290ffb7cea1ceca1d038c
  - name: bazel
    version: 5.4.1
    megabytes: 247
    packages:
      bazel-5.4.1-h25f1e19_6.conda: 72705075e482f4038d629cab5d202dce38c54dfbff1689ed948bc389aaf6de7f
      libabseil-20240116.2-cxx17_he02047a_1.conda: 945396726cadae174a661ce006e3f74d71dbd719219faf7cc74696b267f7b0b5
      libgrpc-1.62.2-h15f2491_0.conda: 28241ed89335871db33cb6010e9ccb2d9e9b6bb444ddf6884f02f0857363c06a
      libprotobuf-4.25.3-hd5b35b9_1.conda: 8b5e4e31ed93bf36fd14e9cf10cd3af78bb9184d0f1f87878b8d28c0374aa4dc
      libre2-11-2023.09.01-h5a48ba9_2.conda: 3f3c65fe0e9e328b4c1ebc2b622727cef3e5b81b18228cfa6cf0955bc1ed8eff
      openjdk-11.0.30-ha668962_0.conda: 8b1634c3474618a4e60ca0198fac15bbc63b5fe901c6af254f411b3a207007c5
    shared: [*system]
  - name: bazel
    version: 6.5.0
    megabytes: 251
    packages:
      bazel-6.5.0-h2a8fbb5_5.conda: 1126969ae07c8adb6eea4f5b87b4f348b1eb488cb50968003b88a7a77ed123b3
      openjdk-11.0.30-ha668962_0.conda: 8b1634c3474618a4e60ca0198fac15bbc63b5fe901c6af254f411b3a207007c5
    shared:
      - *system
      - &grpc_1_73
        libabseil-20250512.1-cxx17_hba17884_0.conda: dcd1429a1782864c452057a6c5bc1860f2b637dc20a2b7e6eacd57395bbceff8
        libgrpc-1.73.1-h3288cfb_1.conda: bc9d32af6167b1f5bcda216dc44eddcb27f3492440571ab12f6e577472a05e34
        libprotobuf-6.31.1-hfb7daa7_5.conda: b04322e2128684d4043e256f56b74528b0a0a296ba4a81299056ec04655a0580
        libre2-11-2025.11.05-h7b12aa8_0.conda: eb5d5ef4d12cdf744e0f728b35bca910843c8cf1249f758cf15488ca04a21dbb
  - name: bazel
    version: 7.4.1
    megabytes: 265
    packages:
      bazel-7.4.1-hcbba454_1.conda: a74f449d087a1465fc1127a89438194ddb03888747c960e5f85d833c045600c6
      openjdk-21.0.10-ha668962_0.conda: 87126a0022812fb81df02f6807a6c844bf43bffbf51a1320fbc41647cae0fcb2
    shared: [*system, *grpc_1_73]
  - name: bazel
    version: 7.7.1
    megabytes: 259
    packages:
      bazel-7.7.1-hb33958a_1.conda: 39feb603a7d8ba32f89c090529905b8e17dbef75c72e84bf1e57c1ec874cbb91
      openjdk-21.0.10-ha668962_0.conda: 87126a0022812fb81df02f6807a6c844bf43bffbf51a1320fbc41647cae0fcb2
    shared:
      - *system
      - &grpc_1_78
        libabseil-20260107.1-cxx17_h7b12aa8_0.conda: a7a4481a4d217a3eadea0ec489826a69070fcc3153f00443aa491ed21527d239
        libgrpc-1.78.1-h1d1128b_0.conda: 5bb935188999fd70f67996746fd2dca85ec6204289e11695c316772e19451eb8
        libprotobuf-6.33.5-h538a264_2.conda: eb296398f05e3c1d0df2b616e7dd58b1d764540b5241ecf796480cdf82b29d2a
        libre2-11-2025.11.05-h0dc7533_1.conda: 138fc85321a8c0731c1715688b38e2be4fb71db349c9ab25f685315095ae70ff
  - name: bazel
    version: 8.7.0
    megabytes: 263
    packages:
      bazel-8.7.0-hb33958a_0.conda: cb32bacf5b59a04d0a58bf9917e67d416eb2789ba3e120d6466281db29744045
      openjdk-21.0.10-ha668962_0.conda: 87126a0022812fb81df02f6807a6c844bf43bffbf51a1320fbc41647cae0fcb2
    shared: [*system, *grpc_1_78]
  - name: bazel
    version: 9.0.0
    megabytes: 263
    packages:
      bazel-9.0.0-hb33958a_1.conda: 278b6db50b451deb5ce84496d5740566bf73eec214cbb839888732dfe52d68e5
      openjdk-21.0.10-ha668962_0.conda: 87126a0022812fb81df02f6807a6c844bf43bffbf51a1320fbc41647cae0fcb2
    shared: [*system, *grpc_1_78]
  - &bazelisk
    name: bazelisk
    version: 1.28.1
    megabytes: 22
    npm: "@bazel/bazelisk"
    packages:
      bazel-bazelisk-1.28.1.tgz: 77f7c13dbf204458e671ef05775089e9be95cfe894ec167bc8dadc72994c6734
  # Its npm gets the npm packages on a machine that has none.
  - name: nodejs
    version: 20.20.2
    megabytes: 43
    packages:
      icu-78.3-py310h44b86e0_2.conda: 9f07834f0c546ab14d885ce0366285f61f44e326c0edd1fc63b8294e113ae432
      libuv-1.52.1-h280c20c_1.conda: 67761d0206f84140047a367eaf9befe03a7e157a29ee25aee0047b40801cc6b6
      nodejs-20.20.2-h44b80ee_0.conda: 9a4af21d212e0b4aa8ed2b8c14786560a2923554d7ae1a8cd77ba9952e81b3af
    shared: [*system]
  - name: buildifier
    version: 8.5.1
    megabytes: 4
    packages:
      buildifier-8.5.1-ha8f183a_0.conda: 21c716b97094f4b5fd3183072d4055ebf774662e82565684a0997c406b1bc97e
  - name: actionlint
    version: 1.7.12
    megabytes: 2
    packages:
      actionlint-1.7.12-h8bc977c_0.conda: 1fff5ee0d83045ef90104ca83f52b4c44feb4ab2036fc7903fe9733f50721209
linux-aarch64:
  - *bazelisk
