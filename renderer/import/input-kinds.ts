/** Whittle works out an input's kind itself. The choice sets what the form explains and browses for. */
export const INPUT_KINDS = {
  commands: {
    label: 'Compile commands',
    description: 'Any CMake, Meson, Ninja or Make build, also one set up for GCC.',
    field: 'compile_commands.json',
    browse: 'file',
    help: "From cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, meson setup, ninja -t compdb or bear -- make. Bazel's aquery --output=jsonproto works too. Your tree is only read.",
  },
  built: {
    label: 'Objects or bitcode',
    description: 'Objects with embedded bitcode, bare .bc files, or ThinLTO output.',
    field: 'Build folder',
    browse: 'folder',
    help: 'Compile with -Xclang -fembed-bitcode=all, or link with -Wl,--save-temps=import,--thinlto-emit-index-files.',
  },
  linked: {
    label: 'One program',
    description: 'A program, a library, or its linker parameters.',
    field: 'Program, library or parameter file',
    browse: 'file',
    help: "An executable, a shared library, an archive, or a .params or .rsp file of the linker's arguments. Its objects need embedded bitcode or ThinLTO output.",
  },
  corpora: {
    label: 'Combine corpora',
    description: 'Copy several corpora into one.',
    field: 'Corpus folder',
    browse: 'folder',
    help: 'The modules of each go under a folder of its name. An experiment can also take several corpora as they are.',
  },
} as const;

export type InputKind = keyof typeof INPUT_KINDS;
