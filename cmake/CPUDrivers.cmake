# Finds the Vulkan drivers for the CPU. Each of these is a driver's manifest, or
# false if that driver is missing:
#
#   VYRE_SWIFTSHADER_ICD      SwiftShader, the tools' default without a GPU
#   VYRE_SYSTEM_LAVAPIPE_ICD  the system's lavapipe, which may cut loops short
#   VYRE_MESA_LAVAPIPE_ICD    a current lavapipe under VYRE_MESA_DIR

option(VYRE_FETCH_SWIFTSHADER "Download SwiftShader with apt if it is not installed"
  ${PROJECT_IS_TOP_LEVEL})
set(VYRE_MESA_DIR "${PROJECT_BINARY_DIR}/mesa" CACHE PATH
  "A prefix with a current lavapipe and spirv-val, for the tests")

# The runtime looks here, relative to the program that it is part of.
set(folder "${PROJECT_BINARY_DIR}/lib/vyre/swiftshader")
if(VYRE_FETCH_SWIFTSHADER AND NOT EXISTS "${folder}/vk_swiftshader_icd.json")
  execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/fetch-swiftshader" "${folder}")
endif()
find_file(VYRE_SWIFTSHADER_ICD vk_swiftshader_icd.json
  PATHS "${folder}" /usr/lib/chromium NO_DEFAULT_PATH)
if(VYRE_FETCH_SWIFTSHADER AND NOT VYRE_SWIFTSHADER_ICD)
  message(WARNING "SwiftShader was not found. Without a GPU or lavapipe 26, "
                  "kernels with long loops will fail to run.")
endif()

set(names lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json)
find_file(VYRE_SYSTEM_LAVAPIPE_ICD NAMES ${names}
  PATHS /usr/share/vulkan/icd.d NO_DEFAULT_PATH)
find_file(VYRE_MESA_LAVAPIPE_ICD NAMES ${names}
  PATHS "${VYRE_MESA_DIR}/share/vulkan/icd.d" NO_DEFAULT_PATH)
