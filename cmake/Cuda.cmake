# Optional CUDA sources. nvcc is called by hand, since enabling the language
# would end the configuration if it did not work.

option(VYRE_BUILD_CUDA_PEERS "Compare with CUDA in vyre-bench, if nvcc works" ON)

# vyre_add_cuda_source(<target> <file.cu>)
#
# If nvcc can compile the file, links it and the static CUDA runtime to the
# target, which is then compiled with VYRE_HAVE_CUDA.
function(vyre_add_cuda_source target source)
  if(NOT VYRE_BUILD_CUDA_PEERS)
    return()
  endif()
  find_program(VYRE_NVCC nvcc PATHS /usr/local/cuda/bin)
  find_program(VYRE_NVCC_HOST_COMPILER g++)
  if(NOT VYRE_NVCC OR NOT VYRE_NVCC_HOST_COMPILER)
    return()
  endif()
  file(REAL_PATH "${VYRE_NVCC}" nvcc)
  cmake_path(GET nvcc PARENT_PATH folder)
  find_library(VYRE_CUDART cudart_static HINTS "${folder}/../lib64" "${folder}/../lib")

  set(object "${CMAKE_CURRENT_BINARY_DIR}/${source}.o")
  set(command "${VYRE_NVCC}" -ccbin "${VYRE_NVCC_HOST_COMPILER}" -std=c++17 -O2 -Xcompiler -fPIC
    -gencode arch=compute_75,code=compute_75 -gencode arch=compute_90,code=sm_90
    -MD -MF "${object}.d" -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${object}")
  if(NOT DEFINED VYRE_NVCC_STATUS)
    execute_process(COMMAND ${command} RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    set(VYRE_NVCC_STATUS "${status}" CACHE INTERNAL "0 if nvcc works")
  endif()
  if(NOT VYRE_NVCC_STATUS EQUAL 0 OR NOT VYRE_CUDART)
    message(STATUS "${VYRE_NVCC} is unusable, so ${target} is built without CUDA")
    return()
  endif()

  add_custom_command(OUTPUT "${object}" COMMAND ${command}
    DEPENDS "${source}" DEPFILE "${object}.d" VERBATIM)
  target_sources(${target} PRIVATE "${object}")
  target_compile_definitions(${target} PRIVATE VYRE_HAVE_CUDA)
  target_link_libraries(${target} PRIVATE "${VYRE_CUDART}" rt)
endfunction()
