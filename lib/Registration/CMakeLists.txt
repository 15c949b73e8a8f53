add_vyre_library(VyreRegistration PCH
  SOURCES HostRegistration.cpp Registration.cpp
  LINK VyreHost VyreStdlib)
