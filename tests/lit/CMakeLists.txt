# One CTest test for each folder of lit tests.

find_program(HONE_LIT NAMES lit llvm-lit HINTS ${HONE_LLVM_BINARY_DIR} REQUIRED
             DOC "LLVM's test driver")
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM entries Inputs __pycache__)
foreach(folder IN LISTS entries)
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
    # CTest runs folders side by side, so each gets one worker.
    add_test(NAME lit/${folder}
             COMMAND ${HONE_LIT} --verbose --workers=1 ${CMAKE_CURRENT_BINARY_DIR}/${folder})
    set_tests_properties(lit/${folder} PROPERTIES LABELS lit ENVIRONMENT ${allow_leaks})
  endif()
endforeach()
