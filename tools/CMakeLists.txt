set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)

file(GLOB sources CONFIGURE_DEPENDS hone/*.cpp)
add_executable(hone_command ${sources})
set_target_properties(hone_command PROPERTIES OUTPUT_NAME hone)
target_link_libraries(hone_command PRIVATE hone_static Boost::program_options)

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
