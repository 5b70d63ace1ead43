# Builds the C library with cargo, for `cmake --install`, FetchContent and add_subdirectory.
cmake_minimum_required(VERSION 3.21...3.31)

file(STRINGS Cargo.toml version REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(haarboost VERSION ${version} DESCRIPTION "Haar-feature boosted cascades" LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

find_program(HAARBOOST_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" DOC "Rust's cargo, from https://rustup.rs" REQUIRED)
set(HAARBOOST_RUST_TARGET "" CACHE STRING "The Rust target to cross-compile for, such as aarch64-unknown-linux-gnu")

set(cargo_dir "${PROJECT_BINARY_DIR}/cargo")
set(cargo_flags --lib --release --locked --no-default-features --target-dir "${cargo_dir}")
set(rustc_flags "")
if(HAARBOOST_RUST_TARGET)
    list(APPEND cargo_flags --target ${HAARBOOST_RUST_TARGET})
    if(NOT MSVC)
        list(APPEND rustc_flags "-Clinker=${CMAKE_C_COMPILER}")
    endif()
elseif(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "To cross-compile haarboost, set HAARBOOST_RUST_TARGET to one of `rustup target list`.")
endif()

# `link` is the file that programs link with, and `shared` the one that they load.
# The ABI only ever grows, so the 1 in its name stays.
set(static ${CMAKE_STATIC_LIBRARY_PREFIX}haarboost${CMAKE_STATIC_LIBRARY_SUFFIX})
if(WIN32)
    set(link ${CMAKE_STATIC_LIBRARY_PREFIX}haarboost.dll${CMAKE_STATIC_LIBRARY_SUFFIX})
    set(shared haarboost.dll)
    set(shared_dir ${CMAKE_INSTALL_BINDIR})
    set(system_libraries bcrypt dbghelp ntdll userenv ws2_32)
elseif(APPLE)
    set(link libhaarboost.dylib)
    set(shared libhaarboost.1.dylib)
    set(soname @rpath/${shared})
    set(shared_dir ${CMAKE_INSTALL_LIBDIR})
    set(system_libraries m)
    list(APPEND rustc_flags -Clink-arg=-Wl,-install_name,${soname})
else()
    set(link libhaarboost.so)
    set(shared libhaarboost.so.1)
    set(soname ${shared})
    set(shared_dir ${CMAKE_INSTALL_LIBDIR})
    # A plugin that holds the static library must stay loaded, as the shared one does: see build.rs.
    set(system_libraries -pthread dl m -Wl,-z,nodelete)
    list(APPEND rustc_flags -Clink-arg=-Wl,-soname,${soname})
endif()

set(built "${cargo_dir}/${HAARBOOST_RUST_TARGET}/release")
set(out "${PROJECT_BINARY_DIR}/lib")
file(MAKE_DIRECTORY "${out}")
if(WIN32)
    set(copy_shared COMMAND ${CMAKE_COMMAND} -E copy_if_different "${built}/${shared}" "${built}/${link}" "${out}")
else()
    set(copy_shared COMMAND ${CMAKE_COMMAND} -E copy_if_different "${built}/${link}" "${out}/${shared}"
                    COMMAND ${CMAKE_COMMAND} -E create_symlink ${shared} "${out}/${link}")
endif()
# Without the Rust library among the crate types, cargo optimises across crates.
add_custom_target(haarboost_cargo ALL
    COMMAND "${HAARBOOST_CARGO}" rustc ${cargo_flags} --crate-type cdylib,staticlib -- ${rustc_flags}
    COMMAND ${CMAKE_COMMAND} -E copy_if_different "${built}/${static}" "${out}"
    ${copy_shared}
    BYPRODUCTS "${out}/${static}" "${out}/${shared}" "${out}/${link}"
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    USES_TERMINAL VERBATIM)

# One template describes the targets, first as built and then as installed.
set(PACKAGE_INIT "")
set(PACKAGE_CMAKE_INSTALL_INCLUDEDIR "${PROJECT_SOURCE_DIR}/include")
set(PACKAGE_CMAKE_INSTALL_LIBDIR "${out}")
set(PACKAGE_shared_dir "${out}")
configure_file(cmake/haarboostConfig.cmake.in targets.cmake @ONLY)
include("${PROJECT_BINARY_DIR}/targets.cmake")
foreach(target haarboost::haarboost haarboost::static)
    set_property(TARGET ${target} PROPERTY IMPORTED_GLOBAL TRUE)
    add_dependencies(${target} haarboost_cargo)
endforeach()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/haarboost)
configure_package_config_file(cmake/haarboostConfig.cmake.in haarboostConfig.cmake
    INSTALL_DESTINATION ${package_dir}
    PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR shared_dir)
write_basic_package_version_file(haarboostConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

file(RELATIVE_PATH libdir_to_includedir "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM system_libraries PREPEND -l REGEX "^[^-]")
list(JOIN system_libraries " " private_libraries)
configure_file(cmake/haarboost.pc.in haarboost.pc @ONLY)

install(DIRECTORY include/ TYPE INCLUDE)
install(PROGRAMS "${out}/${shared}" DESTINATION ${shared_dir})
install(FILES "${out}/${link}" "${out}/${static}" TYPE LIB)
install(FILES "${PROJECT_BINARY_DIR}/haarboost.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES "${PROJECT_BINARY_DIR}/haarboostConfig.cmake" "${PROJECT_BINARY_DIR}/haarboostConfigVersion.cmake"
    DESTINATION ${package_dir})
