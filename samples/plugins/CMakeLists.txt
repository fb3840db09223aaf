# Plugins that specialize themselves. This folder is a project of its own, to copy from.
cmake_minimum_required(VERSION 3.25)
project(hone_plugins LANGUAGES C)

find_package(hone 0.1 REQUIRED)
set(CMAKE_C_VISIBILITY_PRESET hidden)

hone_add_plugin(low_pass low_pass.c)
target_link_libraries(low_pass PRIVATE m)

hone_add_plugin(minhash minhash.c)
