cmake_minimum_required(VERSION 3.24)
set(CMAKE_CUDA_ARCHITECTURES native)
project(histogram LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(counting STATIC count.cu letters.cu)
set_target_properties(counting PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_RESOLVE_DEVICE_SYMBOLS ON)
add_executable(histogram main.cpp)
target_link_libraries(histogram PRIVATE counting CUDA::cudart)
