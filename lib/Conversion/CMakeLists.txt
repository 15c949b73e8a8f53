add_vyre_library(VyreConversion PCH
  SOURCES
    GPUToSPIRV/GPUToSPIRV.cpp
    GPUToSPIRV/Interface.cpp
    GPUToSPIRV/LoopPatterns.cpp
    GPUToSPIRV/MatrixPatterns.cpp
    GPUToSPIRV/MemoryModel.cpp
    GPUToSPIRV/MemoryPatterns.cpp
    GPUToSPIRV/SubgroupPatterns.cpp
    VyreToGPU/Access.cpp
    VyreToGPU/Atomics.cpp
    VyreToGPU/KernelFrame.cpp
    VyreToGPU/Log.cpp
    VyreToGPU/Memory.cpp
    VyreToGPU/PrivateArrays.cpp
    VyreToGPU/TargetLimits.cpp
    VyreToGPU/VyreToGPU.cpp
  LINK VyreTransforms)
