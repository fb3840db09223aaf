set(sample ${PROJECT_SOURCE_DIR}/samples/hosts/query_filter)
set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/small.bc)
add_custom_command(OUTPUT ${bitcode} DEPENDS small.c
                   COMMAND ${HONE_LLVM_BINARY_DIR}/clang -O2 -emit-llvm -c
                           ${CMAKE_CURRENT_SOURCE_DIR}/small.c -o ${bitcode})
add_library(small_bitcode INTERFACE ${bitcode})
target_compile_definitions(small_bitcode INTERFACE SMALL_BITCODE="${bitcode}")

# The native builds are the same files that hone loads.
add_executable(api_benchmark Main.cpp small.c ${sample}/filter.c)
set_target_properties(api_benchmark PROPERTIES OUTPUT_NAME api-benchmark)
target_compile_options(api_benchmark PRIVATE -O2)
target_compile_definitions(api_benchmark PRIVATE FILTER_SOURCE="${sample}/filter.c")
target_include_directories(api_benchmark PRIVATE ${sample})
target_link_libraries(api_benchmark PRIVATE hone::hone small_bitcode)
