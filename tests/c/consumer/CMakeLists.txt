# A user's C project, which fetches the library if it is given a URL and otherwise finds it installed.
cmake_minimum_required(VERSION 3.21)
project(consumer C)

if(URL)
    include(FetchContent)
    FetchContent_Declare(haarboost GIT_REPOSITORY ${URL} GIT_TAG ${COMMIT})
    FetchContent_MakeAvailable(haarboost)
else()
    find_package(haarboost 0.1 REQUIRED)
endif()

foreach(kind haarboost static)
    add_executable(detect_${kind} detect.c)
    target_link_libraries(detect_${kind} PRIVATE haarboost::${kind})
endforeach()
