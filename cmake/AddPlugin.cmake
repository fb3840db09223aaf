# hone_add_plugin(NAME SOURCE...)
#
# Adds a module library whose sources are compiled by `hone cc`, whichever compiler the project
# uses. That compiler still does the linking.
function(hone_add_plugin name)
  if(NOT TARGET hone::command)
    message(FATAL_ERROR "hone_add_plugin needs the hone command: set HONE_BUILD_TOOLS to ON")
  endif()
  add_library(${name} MODULE ${ARGN})
  get_target_property(is_installed hone::command IMPORTED)
  if(is_installed)
    get_target_property(command hone::command LOCATION)
  else()
    get_target_property(folder hone::command RUNTIME_OUTPUT_DIRECTORY)
    set(command ${folder}/hone)
    add_dependencies(${name} hone::command hone::hone)
  endif()
  # A launcher is given the project's compiler first.
  set(launcher sh -c [[command=$1 && shift 2 && exec "$0" "$command" "$@"]] ${command})
  set_target_properties(${name} PROPERTIES PREFIX "" C_COMPILER_LAUNCHER "${launcher};cc"
                        CXX_COMPILER_LAUNCHER "${launcher};c++")
endfunction()
