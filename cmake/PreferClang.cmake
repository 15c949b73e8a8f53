# Clang compiles MLIR's headers a third faster than GCC, so it is the default
# where the user has named no compiler.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND NOT CMAKE_TOOLCHAIN_FILE)
  find_program(VYRE_CLANG clang-22)
  find_program(VYRE_CLANGXX clang++-22)
  if(VYRE_CLANG AND VYRE_CLANGXX)
    set(CMAKE_C_COMPILER "${VYRE_CLANG}")
    set(CMAKE_CXX_COMPILER "${VYRE_CLANGXX}")
  endif()
endif()
