add_vyre_library(VyreAutomata
  SOURCES
    AhoCorasick.cpp
    Determinize.cpp
    Glob.cpp
    Regex.cpp
    Syntax.cpp)
