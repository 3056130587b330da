cmake_minimum_required(VERSION 3.21)
project(cartpole C CXX)

set(RLWASM_SOURCE "" CACHE PATH "A copy of rlwasm to build; without it, an installed one is used")
if(RLWASM_SOURCE)
  add_subdirectory(${RLWASM_SOURCE} rlwasm EXCLUDE_FROM_ALL)
else()
  find_package(rlwasm 0.1 REQUIRED)
endif()

add_executable(cartpole cartpole.c)
target_link_libraries(cartpole PRIVATE rlwasm::rlwasm)

# The same source is valid C++.
configure_file(cartpole.c cartpole.cpp COPYONLY)
add_executable(cartpole_cpp ${CMAKE_CURRENT_BINARY_DIR}/cartpole.cpp)
target_link_libraries(cartpole_cpp PRIVATE rlwasm::rlwasm)

if(EMSCRIPTEN)
  # Lets the program read its policy from disk under Node.js. A page would fetch the bytes.
  target_link_options(cartpole PRIVATE -sNODERAWFS)
  target_link_options(cartpole_cpp PRIVATE -sNODERAWFS)
endif()
