cmake_minimum_required(VERSION 3.21)
project(shaders NONE)

find_program(SHALE shale REQUIRED)

# add_shader(OUTPUT SOURCE FLAGS...) compiles again when the source, a header or shale changes.
function(add_shader output source)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${output}")
  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${SHALE}" compile ${ARGN} "${source}" -Fo "${output}" -MF "${output}.d"
    DEPENDS "${source}" "${SHALE}"
    DEPFILE "${output}.d"
    VERBATIM)
  set_property(TARGET shaders APPEND PROPERTY SOURCES "${output}")
endfunction()

add_custom_target(shaders ALL)
add_shader(lit.spv ../shaders/lit.hlsl -T ps_6_0)
add_shader(lit-cutout.spv ../shaders/lit.hlsl -T ps_6_0 -DALPHA_TEST)
add_shader(scale.spv ../shaders/scale.hlsl -T cs_6_0)
