add_dependencies(vyre-test-depends vyre-python)
add_test(NAME python
  COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(python PROPERTIES COST 100 TIMEOUT 1200 ENVIRONMENT
  "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${VYRE_PYTHON_TOOLS};XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/test/cache")
# SwiftShader keeps no compiled kernels.
if(VYRE_MESA_LAVAPIPE_ICD)
  set_property(TEST python APPEND PROPERTY ENVIRONMENT
    "VK_DRIVER_FILES=${VYRE_MESA_LAVAPIPE_ICD}" GALLIVM_PERF=nopt)
endif()
