# Makes a program of the C++ examples in the given pages, each as a function, and tests it.
function(squall_test_doc_examples)
  set(source "#include <squall/grid/field.hpp>
#include <squall/grid/ghost_exchange.hpp>
#include <squall/io/array_io.hpp>
#include <squall/particles/deposit.hpp>
#include <squall/particles/heun.hpp>
#include <squall/sparse/conjugate_gradient.hpp>
#include <squall/sparse/distributed_matrix.hpp>\n#include <squall/sparse/multigrid.hpp>\n#include <squall/squall.hpp>\nusing namespace squall;\n")
  set(calls "")
  set(count 0)
  foreach(page IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
    file(READ ${page} rest)
    while(rest MATCHES "```cpp\n([^`]*)```(.*)")
      math(EXPR count "${count} + 1")
      string(APPEND source "void example${count}() {\n${CMAKE_MATCH_1}}\n")
      string(APPEND calls "  example${count}();\n")
      set(rest "${CMAKE_MATCH_2}")
    endwhile()
  endforeach()
  if(count EQUAL 0)
    message(FATAL_ERROR "No example was found in ${ARGN}")
  endif()
  string(APPEND source "int main() {\n  const ScopeGuard guard;\n${calls}}\n")
  file(CONFIGURE OUTPUT doc_examples.cpp CONTENT "@source@" @ONLY)

  add_executable(doc_examples)
  squall_sources(doc_examples KERNELS ${CMAKE_CURRENT_BINARY_DIR}/doc_examples.cpp)
  target_link_libraries(doc_examples PRIVATE squall::particles squall::sparse)
  set_target_properties(doc_examples PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME docs.examples COMMAND doc_examples)
  set_tests_properties(docs.examples PROPERTIES ENVIRONMENT "${environment}")
endfunction()
