# One shared library, with MLIR and the runtime inside it. Unlike the rest of
# the compiler, it throws.
add_library(VyreArrays SHARED Calls.cpp Elements.cpp Emit.cpp Lambdas.cpp Session.cpp)
target_include_directories(VyreArrays INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
target_compile_features(VyreArrays INTERFACE cxx_std_20)
target_link_libraries(VyreArrays PRIVATE
  "$<BUILD_INTERFACE:VyreEngine;VyreRuntime;VyreStaticMLIR>")
add_dependencies(VyreArrays vyre-headers)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
# A driver's threads outlive a dlclose.
target_link_options(VyreArrays PRIVATE "LINKER:--version-script=${exports},-z,nodelete")
set_target_properties(VyreArrays PROPERTIES OUTPUT_NAME vyre-arrays LINK_DEPENDS "${exports}")
vyre_export(TOOLS VyreArrays Arrays)
