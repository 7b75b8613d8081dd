cmake_minimum_required(VERSION 3.15)
project(version C)

find_package(TensorFlow REQUIRED)
add_executable(version version.c)
target_link_libraries(version PRIVATE TensorFlow::tensorflow)
