# Warnings, sanitizers and the tools that keep builds short.

add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-ffunction-sections;-fdata-sections>")
if(HONE_WERROR)
  add_compile_options(-Werror)
endif()

if(HONE_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-fsanitize=${HONE_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${HONE_SANITIZE})
endif()

find_program(HONE_CCACHE ccache)
if(HONE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # ccache needs this much slack to cache files that use a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${HONE_CCACHE})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:SHELL:-Xclang -fno-pch-timestamp>")
  endif()
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld HONE_HAS_LLD)
if(HONE_HAS_LLD)
  add_link_options(-fuse-ld=lld)
endif()
