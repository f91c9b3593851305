/* Puts a file of the source tree into the program. */
#ifndef PZ_SUPPORT_EMBED_H
#define PZ_SUPPORT_EMBED_H

/* Defines `const char name[]` as the file at `path` under engine/, terminated. The compiler does
 * not see the dependency, so the makefile must state it. */
#define PZ_EMBED(name, path)                              \
    __asm__(".pushsection .rodata\n"                      \
            ".globl " #name "\n"                          \
            ".hidden " #name "\n" #name ":\n"             \
            ".incbin \"" PZ_ENGINE_SOURCE "/" path "\"\n" \
            ".byte 0\n"                                   \
            ".popsection")

#endif
