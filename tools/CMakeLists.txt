set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS hone/*.cpp)
add_executable(hone_command ${sources})
add_executable(hone::command ALIAS hone_command)
set_target_properties(hone_command PROPERTIES OUTPUT_NAME hone EXPORT_NAME command)
target_link_libraries(hone_command PRIVATE hone_static Boost::program_options)

# The prompt's line editor is static, so that the other subcommands have no library to load for it.
target_link_libraries(hone_command PRIVATE ${HONE_LLVM_LIBRARY_DIR}/libLLVMLineEditor.a)
target_include_directories(hone_command SYSTEM PRIVATE ${HONE_LLVM_INCLUDE_DIR})
foreach(name edit tinfo bsd md)
  find_library(HONE_STATIC_${name} lib${name}.a REQUIRED)
  # Their code would have the C library's streams copied into the command, as below.
  set(archive ${CMAKE_CURRENT_BINARY_DIR}/lib${name}.a)
  add_custom_command(OUTPUT ${archive} DEPENDS ${HONE_STATIC_${name}}
    COMMAND ${CMAKE_OBJCOPY} --redefine-sym stdout=honeEditorOutput
            --redefine-sym stderr=honeEditorErrors ${HONE_STATIC_${name}} ${archive})
  target_sources(hone_command PRIVATE ${archive})
  target_link_libraries(hone_command PRIVATE ${archive})
  target_link_options(hone_command PRIVATE LINKER:--exclude-libs=lib${name}.a)
endforeach()

file(RELATIVE_PATH libraries_from_command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(hone/Compile.cpp PROPERTIES COMPILE_DEFINITIONS
  "HONE_CLANG_PATH=\"${HONE_LLVM_BINARY_DIR}/clang\";HONE_COMPILER_PLUGIN=\"hone-cc.so\";HONE_LIBRARIES_FROM_COMMAND=\"${libraries_from_command}\"")
add_dependencies(hone_command hone_compiler_plugin hone_agent)
add_custom_command(TARGET hone_command POST_BUILD WORKING_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                   COMMAND ${CMAKE_COMMAND} -E create_symlink hone honecc
                   COMMAND ${CMAKE_COMMAND} -E create_symlink hone honec++)

# At a fixed address the command has almost nothing to relocate when it starts. Its code is still
# -fPIC, so that variables such as `stdout` stay in the C library and aren't copied into it.
set_target_properties(hone_command PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_compile_options(hone_command PRIVATE -fPIC)
target_link_options(hone_command PRIVATE -no-pie)

# LLVM has hundreds of static initializers. Side by side, they take fewer page faults.
if(HONE_HAS_LLD)
  target_link_options(hone_command PRIVATE LINKER:-z,keep-text-section-prefix)
endif()

# With a private C++ library, the program's own is loaded afresh and sees its `operator new`.
if(NOT HONE_SANITIZE)
  target_link_options(hone_command PRIVATE -static-libstdc++)
endif()

add_subdirectory(api-benchmark)
