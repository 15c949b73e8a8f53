# The installed package. Its layout is fixed, since its parts find each other by
# relative paths.

include(CMakePackageConfigHelpers)
set(package lib/cmake/Vyre)

install(TARGETS VyreRuntime VyreRuntimeShared EXPORT VyreRuntimeTargets
  ARCHIVE DESTINATION lib LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(EXPORT VyreRuntimeTargets NAMESPACE Vyre:: DESTINATION ${package})
install(DIRECTORY runtime/include/ DESTINATION include)

configure_file(cmake/VyreConfig.cmake.in package/VyreConfig.cmake @ONLY)
configure_file(cmake/vyre-runtime.pc.in package/vyre-runtime.pc @ONLY)
write_basic_package_version_file(package/VyreConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  cmake/VyreBundle.cmake
  "${PROJECT_BINARY_DIR}/package/VyreConfig.cmake"
  "${PROJECT_BINARY_DIR}/package/VyreConfigVersion.cmake"
  DESTINATION ${package})
install(FILES "${PROJECT_BINARY_DIR}/package/vyre-runtime.pc" DESTINATION lib/pkgconfig)

# A component of its own, which the .deb leaves to Debian's package.
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/vyre/swiftshader" DESTINATION lib/vyre
  COMPONENT SwiftShader OPTIONAL)

if(VYRE_BUILD_COMPILER)
  get_property(libraries GLOBAL PROPERTY VYRE_INSTALLED_LIBRARIES)
  install(TARGETS ${libraries} EXPORT VyreCompilerTargets
    ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
  install(EXPORT VyreCompilerTargets NAMESPACE Vyre:: DESTINATION ${package})
  install(DIRECTORY include/ "${PROJECT_BINARY_DIR}/include/" DESTINATION include
    FILES_MATCHING PATTERN *.h PATTERN *.h.inc PATTERN *.td PATTERN CMakeFiles EXCLUDE)

  get_property(tools GLOBAL PROPERTY VYRE_INSTALLED_TOOLS)
  install(TARGETS ${tools} EXPORT VyreToolsTargets RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
  install(EXPORT VyreToolsTargets NAMESPACE Vyre:: DESTINATION ${package})

  install(DIRECTORY examples DESTINATION share/vyre)
  install(DIRECTORY docs DESTINATION share/doc/vyre)
  install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION share/doc/vyre)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "MLIR dialect, library and Vulkan runtime for GPU compute")
set(CPACK_PACKAGE_CONTACT "The vyre project" CACHE STRING "The maintainer of the .deb")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL Unspecified)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The loader and the drivers are opened at run time.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd")
# SwiftShader is in chromium-common.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS chromium-common)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libvulkan-dev)
if(VYRE_BUILD_COMPILER)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${LLVM_LIBRARY_DIR}")
  string(APPEND CPACK_DEBIAN_PACKAGE_SUGGESTS
    ", libmlir-${LLVM_VERSION_MAJOR}-dev, mlir-${LLVM_VERSION_MAJOR}-tools")
else()
  set(CPACK_PACKAGE_NAME vyre-runtime)
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS vyre)
endif()
include(CPack)
