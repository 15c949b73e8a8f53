# The package is laid out in build/python/vyre as it is in a wheel.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module GLOBAL)
find_package(nanobind CONFIG REQUIRED HINTS "${VYRE_PYTHON_TOOLS}/nanobind/cmake")

set(package "${PROJECT_BINARY_DIR}/python/vyre")
nanobind_add_module(vyre-python NB_SUPPRESS_WARNINGS Bindings.cpp)
target_link_libraries(vyre-python PRIVATE VyreArrays)
set_target_properties(vyre-python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}" INSTALL_RPATH "$ORIGIN")

file(MAKE_DIRECTORY "${package}")
file(GLOB sources CONFIGURE_DEPENDS vyre/*.py vyre/*.pyi vyre/py.typed)
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK "${source}" "${package}/${name}" SYMBOLIC)
endforeach()

if(SKBUILD)
  install(TARGETS vyre-python VyreArrays LIBRARY DESTINATION vyre)
  # The runtime looks for it beside its own library.
  install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/vyre/swiftshader" DESTINATION vyre/vyre OPTIONAL)
endif()
