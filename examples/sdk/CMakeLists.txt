#   cmake -B build -DCMAKE_PREFIX_PATH=path/to/sdk [-DSTATIC=ON] && cmake --build build
cmake_minimum_required(VERSION 3.13)
project(predict C CXX)

option(STATIC "Link TensorFlow's archives" OFF)
if(STATIC)
  set(suffix _static)
endif()

find_package(TensorFlow REQUIRED COMPONENTS tensorflow${suffix} tensorflow_cc${suffix})
find_package(Threads REQUIRED)

add_executable(predict_c predict.c)
target_link_libraries(predict_c PRIVATE TensorFlow::tensorflow${suffix} Threads::Threads)

# tflibs/model.hpp needs only the C library.
add_executable(predict_cc predict.cc)
target_compile_features(predict_cc PRIVATE cxx_std_11)
target_link_libraries(predict_cc PRIVATE TensorFlow::tensorflow${suffix} Threads::Threads)

add_executable(bundle_cc bundle.cc)
target_link_libraries(bundle_cc PRIVATE TensorFlow::tensorflow_cc${suffix} Threads::Threads)
