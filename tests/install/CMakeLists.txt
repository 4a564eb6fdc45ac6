cmake_minimum_required(VERSION 3.13)
project(model C)

set(WANTED 0.1 CACHE STRING "The version to ask for")
find_package(simtrack ${WANTED} REQUIRED)

foreach(target simtrack static disabled)
  add_executable(model-${target} model.c)
  target_link_libraries(model-${target} simtrack::${target})
endforeach()
