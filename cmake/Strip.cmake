# CPack runs this on the files that it is about to pack. Its own stripping would also remove the two
# symbols through which a debugger learns of compiled code.

file(GLOB_RECURSE files ${CPACK_TEMPORARY_INSTALL_DIRECTORY}/*)
foreach(file IN LISTS files)
  file(READ ${file} magic LIMIT 4 HEX)
  if(magic STREQUAL "7f454c46" AND NOT IS_SYMLINK ${file})
    execute_process(COMMAND ${CPACK_HONE_STRIP} --strip-all --keep-symbol=__jit_debug_descriptor
                            --keep-symbol=__jit_debug_register_code ${file}
                    COMMAND_ERROR_IS_FATAL ANY)
  endif()
endforeach()
