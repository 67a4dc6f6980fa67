import path from 'node:path';
import type { Plan } from '../policy/plan/plan';

export const CMAKE_FILE = 'plan.cmake';

/** A bracket argument holds any text as it is. */
function literal(text: string): string {
  let level = '';
  while (`${text}]`.includes(`]${level}]`)) level += '=';
  return `[${level}[${text}]${level}]`;
}

/** The CMake file that gives each source and each link its part of the plan. */
export function cmakeInclude({ compiler, modules, programs }: Plan): string {
  const entries = [
    ...modules.map(({ name, source }) => `_whittle_module(${literal(source)} ${literal(name)})`),
    ...programs.map(({ name }) => `_whittle_program(${literal(path.basename(name))} ${literal(name)})`),
  ];
  return `# Applies the plan in this folder. Include it anywhere in a project, or give it as CMAKE_PROJECT_INCLUDE.
include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 3.19)
  message(FATAL_ERROR "A Whittle plan needs CMake 3.19 or later.")
endif()
set_property(GLOBAL PROPERTY _whittle_folder "\${CMAKE_CURRENT_LIST_DIR}")
set_property(GLOBAL PROPERTY _whittle_major ${parseInt(compiler)})
${FUNCTIONS}
${entries.join('\n')}

cmake_language(DEFER DIRECTORY "\${CMAKE_SOURCE_DIR}" CALL _whittle_apply)
`;
}

const FUNCTIONS = String.raw`
function(_whittle_module source name)
  get_filename_component(file "%{source}" NAME)
  set_property(GLOBAL APPEND PROPERTY "_whittle_file %{file}" "%{name}")
  set_property(GLOBAL PROPERTY "_whittle_source %{name}" "/%{source}")
endfunction()

function(_whittle_program file name)
  get_property(folder GLOBAL PROPERTY _whittle_folder)
  set_property(GLOBAL APPEND PROPERTY _whittle_links
    "$<$<STREQUAL:$<TARGET_FILE_NAME:@TARGET@>,%{file}>:--config=%{folder}/programs/%{name}.cfg>")
endfunction()

# The module whose source ends the path. Of several, the one with the longest source, and then the target's own.
function(_whittle_find target path result)
  get_filename_component(file "%{path}" NAME)
  get_property(names GLOBAL PROPERTY "_whittle_file %{file}")
  set(best 0)
  set(%{result} "" PARENT_SCOPE)
  foreach(name IN LISTS names)
    get_property(source GLOBAL PROPERTY "_whittle_source %{name}")
    string(FIND "%{path}|" "%{source}|" at)
    string(FIND "%{name}" "CMakeFiles/%{target}.dir/" own)
    string(LENGTH "%{source}%{source}" score)
    if(own GREATER -1)
      math(EXPR score "%{score} + 1")
    endif()
    if(at GREATER -1 AND score GREATER best)
      set(best %{score})
      set(%{result} "%{name}" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

function(_whittle_target target)
  get_property(folder GLOBAL PROPERTY _whittle_folder)
  get_property(type TARGET %{target} PROPERTY TYPE)
  if(type MATCHES "^(EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY)$")
    get_property(links GLOBAL PROPERTY _whittle_links)
    string(REPLACE "@TARGET@" "%{target}" links "%{links}")
    set_property(TARGET %{target} APPEND PROPERTY LINK_OPTIONS %{links})
  elseif(NOT type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    return()
  endif()
  get_property(sources TARGET %{target} PROPERTY SOURCES)
  get_property(base TARGET %{target} PROPERTY SOURCE_DIR)
  get_property(generated TARGET %{target} PROPERTY BINARY_DIR)
  list(REMOVE_DUPLICATES sources)
  foreach(source IN LISTS sources)
    # Of a source that a condition chooses, the file is the last word.
    string(REGEX REPLACE "^\\$<.*:([^:<>]+)>+$" "\\1" source "%{source}")
    get_filename_component(path "%{source}" ABSOLUTE BASE_DIR "%{base}")
    if(NOT EXISTS "%{path}")
      get_filename_component(path "%{source}" ABSOLUTE BASE_DIR "%{generated}")
    endif()
    _whittle_find(%{target} "%{path}" name)
    if(name)
      set(here "$<STREQUAL:$<TARGET_PROPERTY:NAME>,%{target}>")
      set_property(SOURCE "%{path}" TARGET_DIRECTORY %{target} APPEND PROPERTY COMPILE_OPTIONS
        "$<%{here}:--config>" "$<%{here}:%{folder}/modules/%{name}.cfg>")
      set_property(GLOBAL PROPERTY _whittle_applied TRUE)
    elseif(path MATCHES "\\.(c|cc|cpp|cxx|C|m|mm)$")
      set_property(GLOBAL APPEND PROPERTY _whittle_missed "%{path}")
    endif()
  endforeach()
endfunction()

function(_whittle_directory directory)
  get_property(targets DIRECTORY "%{directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    _whittle_target(%{target})
  endforeach()
  get_property(below DIRECTORY "%{directory}" PROPERTY SUBDIRECTORIES)
  foreach(each IN LISTS below)
    _whittle_directory("%{each}")
  endforeach()
endfunction()

function(_whittle_apply)
  get_property(folder GLOBAL PROPERTY _whittle_folder)
  get_property(major GLOBAL PROPERTY _whittle_major)
  foreach(language C CXX)
    set(compiler "%{CMAKE_%{language}_COMPILER_ID} %{CMAKE_%{language}_COMPILER_VERSION}")
    if(CMAKE_%{language}_COMPILER_LOADED AND NOT compiler MATCHES "^Clang %{major}\\.")
      message(WARNING "The plan in %{folder} is not applied: it is for Clang %{major}, and the %{language} compiler is "
        "%{compiler}. Build with Clang %{major}, or record this build and search it.")
      return()
    endif()
  endforeach()
  _whittle_directory("%{CMAKE_SOURCE_DIR}")
  get_property(applied GLOBAL PROPERTY _whittle_applied)
  get_property(missed GLOBAL PROPERTY _whittle_missed)
  if(NOT applied)
    message(FATAL_ERROR "The plan in %{folder} is for another project: it has none of these sources. "
      "Record this build and search it.")
  elseif(missed)
    list(LENGTH missed count)
    list(GET missed 0 first)
    message(STATUS "Whittle's plan lacks %{count} source(s), such as %{first}. To tune them, record and search again.")
  endif()
endfunction()
`.replaceAll('%{', '${');
