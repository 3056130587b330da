# Each tests/c/test_*.c is a test, and with Clang each tests/fuzz/fuzz_*.c is a libFuzzer target.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
target_compile_options(rlwasm PUBLIC -g -O1 ${sanitizers})
target_link_options(rlwasm PUBLIC ${sanitizers})

add_library(exercise STATIC tests/c/exercise.c)
rlwasm_configure(exercise)
target_include_directories(exercise PUBLIC tests/c)
target_link_libraries(exercise PUBLIC rlwasm)
# Lets exercise.c fail any allocation.
target_link_options(exercise PUBLIC LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

function(rlwasm_add_check source)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  rlwasm_configure(${name})
  target_link_libraries(${name} PRIVATE exercise)
  set(name ${name} PARENT_SCOPE)
endfunction()

file(GLOB tests CONFIGURE_DEPENDS tests/c/test_*.c)
foreach(source ${tests})
  rlwasm_add_check("${source}")
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${rlwasm_SOURCE_DIR}")
endforeach()

if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
  target_compile_options(rlwasm PRIVATE -fsanitize=fuzzer-no-link)
  file(GLOB fuzzers CONFIGURE_DEPENDS tests/fuzz/fuzz_*.c)
  foreach(source ${fuzzers})
    rlwasm_add_check("${source}")
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
