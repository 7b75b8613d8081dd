#   meson setup build --pkg-config-path path/to/sdk/lib/pkgconfig [-Dstatic=true] && meson compile -C build
project('predict', 'c', 'cpp')

suffix = get_option('static') ? '_static' : ''
threads = dependency('threads')
c_api = dependency('tensorflow' + suffix)
cc_api = dependency('tensorflow_cc' + suffix, include_type: 'system')

executable('predict_c', 'predict.c', dependencies: [c_api, threads])
# tflibs/model.hpp needs only the C library.
executable('predict_cc', 'predict.cc', dependencies: [c_api, threads])
executable('bundle_cc', 'bundle.cc', dependencies: [cc_api, threads])
