// Compiled with the build's own toolchain and flags, and never run. sdk_tool reads these texts
// from the object.
#include <cstddef>

#define TFLIBS_TEXT(value) #value
#define TFLIBS_VALUE(macro) TFLIBS_TEXT(macro)
#define TFLIBS_FACT(name, text) "\ntflibs-fact\t" name "\t" text "\n"

// clang-format off
extern const char tflibs_facts[] =
#ifdef __clang__
    TFLIBS_FACT("compiler", "clang " TFLIBS_VALUE(__clang_major__) "." TFLIBS_VALUE(__clang_minor__)
                            "." TFLIBS_VALUE(__clang_patchlevel__))
#else
    TFLIBS_FACT("compiler", "gcc " TFLIBS_VALUE(__GNUC__) "." TFLIBS_VALUE(__GNUC_MINOR__)
                            "." TFLIBS_VALUE(__GNUC_PATCHLEVEL__))
#endif

#if defined(_LIBCPP_VERSION)
    TFLIBS_FACT("abi", "libc++")
#elif _GLIBCXX_USE_CXX11_ABI
    TFLIBS_FACT("abi", "1")
#else
    TFLIBS_FACT("abi", "0")
#endif

#if __cplusplus > 201703L
    TFLIBS_FACT("cxx_standard", "20")
#elif __cplusplus > 201402L
    TFLIBS_FACT("cxx_standard", "17")
#elif __cplusplus > 201103L
    TFLIBS_FACT("cxx_standard", "14")
#else
    TFLIBS_FACT("cxx_standard", "11")
#endif

#ifdef NDEBUG
    TFLIBS_FACT("ndebug", "1")
#else
    TFLIBS_FACT("ndebug", "0")
#endif

#ifdef __GLIBC__
    TFLIBS_FACT("oldest_system", "glibc " TFLIBS_VALUE(__GLIBC__) "." TFLIBS_VALUE(__GLIBC_MINOR__))
#elif defined(_WIN32)
    TFLIBS_FACT("oldest_system", "Windows 10")
#else
    TFLIBS_FACT("oldest_system", "unknown")
#endif

// As Debian names them.
#if defined(__x86_64__)
    TFLIBS_FACT("architecture", "amd64");
#elif defined(__aarch64__)
    TFLIBS_FACT("architecture", "arm64");
#elif defined(__powerpc64__)
    TFLIBS_FACT("architecture", "ppc64el");
#elif defined(__s390x__)
    TFLIBS_FACT("architecture", "s390x");
#elif defined(__riscv)
    TFLIBS_FACT("architecture", "riscv64");
#else
    TFLIBS_FACT("architecture", "unknown");
#endif
